// What the element holds of the browser's. These functions run in the page, `watchResources` before its scripts.

declare global {
  interface Window {
    contexts: WeakRef<WebGL2RenderingContext>[];
    memories: WeakRef<WebAssembly.Memory>[];
  }
}

export function watchResources(): void {
  window.contexts = [];
  window.memories = [];
  const { getExtension } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getExtension = function (this: WebGL2RenderingContext, name: string) {
    if (!window.contexts.some((known) => known.deref() === this)) window.contexts.push(new WeakRef(this));
    return getExtension.call(this, name);
  } as typeof getExtension;
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = (async (module: WebAssembly.Module, imports: WebAssembly.Imports) => {
    const instance = await instantiate(module, imports);
    const memory = Object.values(instance.exports).find((each) => each instanceof WebAssembly.Memory);
    window.memories.push(new WeakRef(memory as WebAssembly.Memory));
    return instance;
  }) as typeof instantiate;
}

export const liveContexts = () => window.contexts.filter((each) => each.deref()?.isContextLost() === false).length;
