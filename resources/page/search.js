// Finding words as the window does. `rules` holds its patterns, and `stems` the forms of each word.
function Searcher(rules, stems, documents) {
  const pattern = (source, flags = "gv") => new RegExp(source, flags);
  const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const overlooked = pattern(rules.overlooked, "gu"), address = pattern(rules.address, "gu"), tag = pattern(rules.tag, "gu");
  const part = pattern(`(?<word>\\*?${rules.word}(?:\\*(?:${rules.word})?)*)|(?<gap>${rules.gap})|.`, "gvs");
  const folds = new Map(), prose = [];
  let stemsOf;

  function foldSign(sign) {
    if (!folds.has(sign)) {
      const apart = /\p{So}/u.test(sign) ? sign : sign.normalize("NFKD");
      folds.set(sign, [...apart.replace(overlooked, "").toUpperCase().toLowerCase()].map((own) => rules.alike[own] ?? own).join(""));
    }
    return folds.get(sign);
  }
  const fold = (text) => text.replace(/[^\0-\x7f]/gu, foldSign).toLowerCase();
  const blank = (filler) => (found) => filler.repeat(found.length);

  function proseOf(text) {
    const whole = fold(text.includes("<") ? text.replace(tag, blank(" ")) : text);
    return /@|&|:\/\/|www\.|<\//.test(whole) ? whole.replace(address, blank("\0")) : whole;
  }

  // A word that no text has is stemmed like the known word that ends most like it, if any does.
  function stemsLike(word) {
    let best = [0, word];
    for (const [known, [stem]] of stemsOf) {
      let shared = 0, kept = 0;
      while (shared < word.length && known.at(-1 - shared) === word.at(-1 - shared)) shared++;
      while (kept < known.length && known[kept] === stem[kept]) kept++;
      if (shared > best[0] && shared >= known.length - kept) best = [shared, word.slice(0, word.length - known.length + kept) + stem.slice(kept)];
    }
    const shortened = best[0] > 1 || word.length < 6 ? [] : [3, 2, 1].map((ending) => word.slice(0, -ending));
    return [...shortened, word, best[1]].filter((stem) => Object.hasOwn(stems, stem)).slice(-1);
  }

  function formsOf(word) {
    if (!stemsOf) {
      stemsOf = new Map();
      for (const [stem, words] of Object.entries(stems)) for (const each of words) stemsOf.set(each, [...(stemsOf.get(each) ?? []), stem]);
    }
    const own = rules.stopWords.includes(word) ? [] : stemsOf.get(word) ?? stemsLike(word);
    return [...new Set([word, ...own.flatMap((stem) => stems[stem])])];
  }

  // Looking behind only once the letters have matched is many times as fast.
  const whole = (letters) => `(${letters})(?<=${rules.start}\\1)`;

  function term(typed, isQuoted, isWanted) {
    const text = fold(typed), shown = isQuoted ? `“${typed}”` : typed;
    if (pattern(`^(?:${rules.address}|${rules.bareAddress})$`, "u").test(text))
      return { shown, isWanted, isAddress: true, pattern: pattern(`(?<!\\w(?=\\w))${escaped(text)}(?![\\w-]|\\.\\w)`, "gu") };
    let parts = [...text.matchAll(part)].map((found) => ({ ...found.groups, text: found[0] }));
    parts = parts.every((own) => own.gap) ? [{ text }] : parts.filter((own, at) => !own.gap || (at && at < parts.length - 1));
    const forms = parts.length === 1 && parts[0].word && !isQuoted && !text.includes("*") && formsOf(parts[0].word.replace(/'s$/, ""));
    const source = parts.map((own, at) => {
      if (own.gap) return `(?:${rules.between})${parts[at - 1].word && parts[at + 1].word ? "+" : "*?"}`;
      if (!own.word) return escaped(own.text);
      const letters = forms ? forms.map(escaped).join("|") : own.word.split(/\*+/).map(escaped).join(`${rules.letter}{0,40}`);
      return (at ? rules.start + letters : whole(letters)) + rules.end;
    });
    const others = forms ? forms.slice(1) : [];
    const also = others.length ? ` (or ${others.slice(0, 3).join(", ")}${others.length > 3 ? ", …" : ""})` : "";
    return { shown: shown + also, isWanted, pattern: pattern(source.join(""), "gvs") };
  }

  // Alternatives, in each of which all terms must hold.
  function parse(query) {
    const tokens = [...query.replaceAll("?", " ").matchAll(/(-(?=[^\s\d-]))?(?:["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s"“”„«»()]+))/gu)];
    const alternatives = [[]];
    let isWanted = true;
    tokens.forEach(([, minus, phrase, word], at) => {
      const operator = /^(and|or)$/.test(word) && at && at < tokens.length - 1 ? word.toUpperCase() : word;
      if (operator === "OR") alternatives.push([]);
      else if (operator === "NOT") isWanted = false;
      else if (operator !== "AND" && fold(phrase ?? word).trim()) {
        alternatives.at(-1).push(term((phrase ?? word).trim(), word === undefined, isWanted && !minus));
        isWanted = true;
      }
    });
    return alternatives.filter((terms) => terms.length);
  }

  const content = ({ title, passages }) => `${title}\0${passages.map(({ text }) => text).join(" ")}`;

  // Each found document's BM25 score.
  function scores(alternatives) {
    if (!prose.length) for (const each of documents) prose.push(proseOf(content(each)));
    const typical = prose.reduce((sum, text) => sum + text.length, 0) / prose.length, found = new Map();
    for (const terms of alternatives) {
      let left = documents.map((each) => [each, 0]);
      for (const { pattern, isWanted, isAddress } of terms) {
        const uses = left.map(([each]) => (isAddress ? fold(content(each)) : prose[each.number]).match(pattern)?.length ?? 0);
        const rarity = Math.log(1 + left.length / (1 + uses.filter(Boolean).length));
        left = left.flatMap(([each, score], at) => (Boolean(uses[at]) !== isWanted ? []
          : [[each, score + rarity * uses[at] / (uses[at] + 0.375 + 1.125 * prose[each.number].length / typical)]]));
      }
      for (const [each, score] of left) found.set(each, (found.get(each) ?? 0) + score);
    }
    return found;
  }

  // Where the wanted terms stand in a text, ascending.
  function spans(alternatives, text) {
    const own = proseOf(text), found = alternatives.flat().filter((each) => each.isWanted).flatMap((each) =>
      [...(each.isAddress ? fold(text) : own).matchAll(each.pattern)].map((match) => [match.index, match.index + match[0].length]));
    found.sort((a, b) => a[0] - b[0]);
    if (!found.length || !/[^\0-\x7f]/.test(text)) return found;
    const places = [];
    for (const sign of text.matchAll(/./gsu)) for (let n = foldSign(sign[0]).length; n--; ) places.push(sign.index);
    return found.map((span) => span.map((at) => places[at] ?? text.length));
  }

  return (query) => {
    const alternatives = parse(query);
    return alternatives.length ? {
      scores: scores(alternatives),
      spans: (text) => spans(alternatives, text),
      shown: alternatives.map((terms) => terms.map((each) => (each.isWanted ? "" : "not ") + each.shown).join(" and ")).join(", or "),
    } : null;
  };
}
