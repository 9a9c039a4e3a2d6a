// Folding gives all the spellings of a word one form, by which a search compares them.

const BEYOND_LATIN = /[\u0370-\u1fff\u2c00-\uffff]/;
const LATIN_VARIANTS = { ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe", ı: "i" };
const VARIANTS = {
  "и\u0306": "й", // These three are letters of their own, while ё is often written as е.
  "і\u0308": "ї",
  "у\u0306": "ў",
  "ς": "σ",
  "\u0640": "", // the tatweel, which only stretches an Arabic word
  "\u066c": "", // the Arabic thousands separator
  "\u0671": "\u0627", // alef wasla as alef. The other alefs are an alef and a mark.
  "\u0629": "\u0647", // teh marbuta as heh
  "\u0649": "\u064a", // alef maksura as yeh
  "\u06cc": "\u064a", // Persian yeh as yeh
  "\u06a9": "\u0643", // Persian kaf as kaf
  "\u0901": "\u0902", // the Devanagari candrabindu as anusvara
};
const VARIANT = new RegExp(Object.keys(VARIANTS).join("|"), "g");
const NUKTA = /[\u093c\u09bc\u0a3c\u0abc\u0b3c\u0cbc]/g;
// Hindi writes a nasal before a stop as half a letter or as the anusvara: हिन्दी is हिंदी.
const HALF_NASAL = /[ङञणन]\u094d(?=[क-घच-झट-ढत-ध])|म\u094d(?=[प-भ])/g;
// The marks of South and Southeast Asia's scripts and of kana are no accents: they tell words apart.
const IGNORED = /(?![\u0900-\u109f\u1780-\u17ff\u3099\u309a\u200b])[\p{M}\p{Cf}]/gu;

// Unicode has each script's digits in a row, from 0 to 9.
function digitValue(digit) {
  const code = digit.codePointAt(0);
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return (code - first) % 10;
}

export const withPlainDigits = (text) => text.replace(/[^\P{Nd}0-9]/gu, digitValue);

function withoutVariants(text) {
  const letters = text.replace(VARIANT, (variant) => VARIANTS[variant]).replace(NUKTA, "").replace(HALF_NASAL, "\u0902");
  return withPlainDigits(letters).replace(/,(?=\d{3})/g, "");
}

// Returns the words with a space on each side. Plain text has a faster way to the same words.
export function folded(text) {
  const lower = text.toLowerCase().replace(/[’ʼ‘`]/g, "'").replace(/'s\b|'|\.(?<=\b[a-z]\.)|,(?=\d{3})/g, "");
  if (!/[^\0-\x7f“”–—]/.test(lower)) return ` ${lower} `.replace(/[^a-z0-9]{2,}|[^a-z0-9 ]/g, " ");
  const decomposed = lower.normalize("NFKD").toLowerCase();
  const letters = BEYOND_LATIN.test(decomposed) ? withoutVariants(decomposed) : decomposed;
  const plain = letters.replace(IGNORED, "").replace(/[øłđßæœı]/g, (letter) => LATIN_VARIANTS[letter]);
  return ` ${plain} `.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");
}
