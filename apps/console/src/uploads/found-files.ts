export interface Found {
  files: File[];
  /** Entries of a folder that were left out: hidden ones, such as `.DS_Store`. */
  hidden: number;
  unreadable: number;
}

const isHidden = (name: string): boolean => name.startsWith('.');

export function pickedFiles(picked: File[]): Found {
  // The first part is the folder that was chosen. A file chosen by itself has no path.
  const files = picked.filter(
    (file) => !file.webkitRelativePath.split('/').slice(1).some(isHidden),
  );
  return { files, hidden: picked.length - files.length, unreadable: 0 };
}

export async function droppedFiles({ items }: DataTransfer): Promise<Found> {
  const found: Found = { files: [], hidden: 0, unreadable: 0 };
  // Read at once, since the browser empties `items` when the event is over.
  const dropped = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
  for (const [entry, file] of dropped) {
    if (entry?.isDirectory) await collect(entry, found);
    else if (file) found.files.push(file);
  }
  return found;
}

async function collect(entry: FileSystemEntry, found: Found): Promise<void> {
  try {
    if (entry.isFile) {
      const reading = entry as FileSystemFileEntry;
      found.files.push(await new Promise<File>((done, fail) => reading.file(done, fail)));
      return;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    // Each read gives only about 100 entries.
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((done, fail) =>
        reader.readEntries(done, fail),
      );
      if (batch.length === 0) return;
      for (const child of batch) {
        if (isHidden(child.name)) found.hidden += 1;
        else await collect(child, found);
      }
    }
  } catch {
    found.unreadable += 1;
  }
}
