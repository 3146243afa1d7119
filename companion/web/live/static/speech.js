// Spoken calls, by a voice on this device: an online one would send the game elsewhere.

let isAllowed = false;

export const needsTap = () => !isAllowed;

// iOS drops all that a page says until it has once spoken during a tap, so the first tap says nothing.
document.addEventListener(
  "click",
  ({ isTrusted }) => {
    if (isAllowed || !isTrusted || !window.speechSynthesis) return;
    isAllowed = true;
    speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  },
  { capture: true },
);

export function speak(sentences, { interrupt = false } = {}) {
  const speech = window.speechSynthesis;
  if (interrupt) speech?.cancel();
  // "3-4" would be read as "3 to 4", or as a subtraction.
  const text = sentences.filter(Boolean).join(" ").replace(/(\d)-(\d)/g, "$1, $2");
  if (!speech || !text) return;
  const { lang } = document.documentElement;
  const voices = speech.getVoices();
  const local = voices.filter((voice) => voice.localService && voice.lang.startsWith(lang));
  if (voices.length && !local.length) return;
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = lang;
  // Safari calls every voice the default, joke voices too, and picks well when it is left to.
  const usual = local.filter((voice) => voice.default);
  const areAllLocal = voices.every((voice) => voice.localService);
  if (!areAllLocal || usual.length === 1) utterance.voice = usual[0] ?? local[0];
  speech.speak(utterance);
}
