/** The server makes /words.js: each English sentence of the scripts, in the page's language. */
declare const words: Record<string, string>;
export default words;
