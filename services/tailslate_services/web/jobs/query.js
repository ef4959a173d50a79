// The filters of the job list. They live in the URL, under the names that the API gives them.

const NAMES = [
  "status",
  "tag",
  "name",
  "review",
  "max_confidence",
  "has",
  "lacks",
  "created_after",
  "created_before",
  "fingerprint",
  "order",
];

/** The filters in a URL's query, without anything else. */
export function filtersIn(address) {
  const pairs = [...new URLSearchParams(address)];
  return new URLSearchParams(pairs.filter(([name, value]) => NAMES.includes(name) && value));
}

/** A copy of the filters with some set. A null removes one. */
export function withValues(filters, values) {
  const copy = new URLSearchParams(filters);
  for (const [name, value] of Object.entries(values)) {
    copy.delete(name);
    for (const each of [value ?? []].flat()) if (each !== "") copy.append(name, each);
  }
  return copy;
}

export function listAddress(filters) {
  return `#/jobs${filters.size ? `?${filters}` : ""}`;
}

/** A job's page keeps the list's filters, which say what comes next and where Back leads. */
export function jobAddress(id, filters) {
  return `#/jobs/${id}${filters.size ? `?${filters}` : ""}`;
}
