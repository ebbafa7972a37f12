// The files of a drop. Those of a folder are named by their paths, such as "net/data/w.bin": see src/api/open_given.h.
import { Failure } from './message.ts';

// The decoder refuses more, so there is no use in walking on.
const MOST_FILES = 10_000;

async function addFolder(folder: FileSystemDirectoryEntry, files: File[]): Promise<void> {
  const reader = folder.createReader();
  // Each call gives the next hundred or so.
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await next(); entries.length > 0 && files.length <= MOST_FILES; entries = await next()) {
    const addEntry = async (entry: FileSystemEntry) => {
      if (entry.isDirectory) return addFolder(entry as FileSystemDirectoryEntry, files);
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      files.push(new File([file], entry.fullPath.slice(1)));
    };
    // What cannot be read is left out, and is then missed by name if the model needs it.
    await Promise.allSettled(entries.filter(({ name }) => !name.startsWith('.')).map(addEntry));
  }
}

async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const files: File[] = [];
  await addFolder(folder, files).catch(() => {});
  if (files.length === 0) throw new Failure('usage', `the folder ${folder.name} is empty, or cannot be read`);
  return files.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Must be called while the event lasts. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const lists = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry as FileSystemDirectoryEntry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(lists)).flat();
}
