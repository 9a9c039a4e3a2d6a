// Numbers and days as people read them. A day is "YYYY-MM-DD", or a month or year likewise.

// The characters that name each.
export const DAYS = 10;
export const MONTHS = 7;
export const YEARS = 4;

const DAY = 864e5;
const format = (parts) => new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...parts }).format;
const BY_LENGTH = {
  [YEARS]: format({ year: "numeric" }),
  [MONTHS]: format({ year: "numeric", month: "long" }),
  [DAYS]: format({ year: "numeric", month: "short", day: "numeric" }),
};

export const number = (n) => n.toLocaleString("en");

export const count = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;

export const day = (date) => date && BY_LENGTH[date.length](new Date(date));

export const days = (first, last) => (first === last ? day(first) : `${day(first)} to ${day(last)}`);

export const monthName = format({ month: "short" });

export const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));

export const daysBetween = (first, last) => (Date.parse(last) - Date.parse(first)) / DAY;

export const nextDay = (date) => new Date(Date.parse(date) + DAY).toISOString().slice(0, DAYS);

// The first and the last day of a day, month or year.
export function bounds(period) {
  if (period.length === DAYS) return [period, period];
  if (period.length === YEARS) return [`${period}-01-01`, `${period}-12-31`];
  const last = new Date(`${period}-01`);
  last.setUTCMonth(last.getUTCMonth() + 1, 0);
  return [`${period}-01`, last.toISOString().slice(0, DAYS)];
}

// Any of the same kind, with null last.
export const ascending = (a, b) => (a === b ? 0 : b === null || (a !== null && a < b) ? -1 : 1);
