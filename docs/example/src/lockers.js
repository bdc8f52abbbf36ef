const lockers = new Map();

export function findLocker(id) {
  if (!lockers.has(id)) lockers.set(id, { id, wrongCodes: 0, isOpen: false });
  return lockers.get(id);
}
