// Spoken calls, by a voice on this device: an online one would send the game elsewhere.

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
  utterance.voice = local.find((voice) => voice.default) ?? local[0] ?? null;
  speech.speak(utterance);
}
