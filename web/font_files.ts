/** In the order in which src/viewer/ui/fonts.h takes them. */
export const FONT_FILES = ['regular.ttf', 'bold.ttf', 'monospace.ttf'] as const;
