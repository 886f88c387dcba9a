// Finding words as the window does. `rules` holds its patterns, `stems` the forms of each word that
// the texts use, and `endings` the other forms that a stemmer would take for the same word.
function Searcher({ rules, stems, endings }, documents) {
  const pattern = (source, flags = "gv") => new RegExp(source, flags);
  const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const overlooked = pattern(rules.overlooked, "gu"), address = pattern(rules.address, "gu"), tag = pattern(rules.tag, "gu");
  const part = pattern(`(?<word>\\*?${rules.word}(?:\\*(?:${rules.word})?)*)|(?<gap>${rules.gap})|.`, "gvs");
  const folds = new Map();
  let stemsOf, prose, typical;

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

  const stemsByEnding = (word) => endings.flatMap(([own, takers]) => own
    .filter(([, ending]) => word.endsWith(ending))
    .flatMap(([cut, ending]) => takers.filter((stem) => stem.length - cut + ending.length === word.length && word.startsWith(stem.slice(0, stem.length - cut)))));

  function formsOf(word) {
    if (!stemsOf) {
      stemsOf = new Map();
      for (const [stem, words] of Object.entries(stems)) for (const each of words) stemsOf.set(each, [...(stemsOf.get(each) ?? []), stem]);
    }
    const own = rules.stopWords.includes(word) ? [] : stemsOf.get(word) ?? stemsByEnding(word);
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
    const forms = parts.length === 1 && parts[0].word && !isQuoted && !text.includes("*") && formsOf(parts[0].word);
    const source = parts.map((own, at) => {
      if (own.gap) return `(?:${rules.between})${parts[at - 1].word && parts[at + 1].word ? "+" : "*?"}`;
      if (!own.word) return escaped(own.text);
      const letters = forms ? forms.map((form) => (form === "not" ? `not|${rules.letter}+n't` : escaped(form))).join("|") : own.word.split(/\*+/).map(escaped).join(`${rules.letter}{0,40}`);
      return (at ? rules.start + letters : whole(letters)) + rules.end;
    });
    const others = forms ? forms.slice(1) : [];
    const also = others.length ? ` (or ${others.slice(0, 3).join(", ")}${others.length > 3 ? ", …" : ""})` : "";
    return { shown: shown + also, isWanted, pattern: pattern(source.join(""), "gvs") };
  }

  // A tree of { any }, { all }, { not } and terms, which are also put in `terms`. Stray operators are passed over.
  function parse(query, terms) {
    const tokens = [...query.replaceAll("?", " ").matchAll(/["“”„«»]([^"“”„«»]*)["“”„«»]?|(-)(?=[^\s\d-])|[()]|[^\s"“”„«»()]+/gu)]
      .map(([text, phrase, minus], at, all) => ({ phrase, text: minus ? "NOT" : /^(and|or)$/.test(text) && at && at < all.length - 1 ? text.toUpperCase() : text }));

    function operand(isWanted) {
      const { text = "AND", phrase } = tokens.shift() ?? {};
      if (text === "(") return alternatives(isWanted, ")");
      if (text === "NOT") {
        const not = operand(!isWanted);
        return not && { not };
      }
      if (["AND", "OR", ")"].includes(text) || !fold(phrase ?? text).trim()) return null;
      terms.push(term((phrase ?? text).trim(), phrase !== undefined, isWanted));
      return terms.at(-1);
    }

    function alternatives(isWanted, end) {
      const groups = [[]];
      while (tokens.length && tokens[0].text !== end) {
        if (tokens[0].text === "OR") groups.push([]);
        groups.at(-1).push(operand(isWanted));
      }
      tokens.shift();
      const any = groups.map((own) => ({ all: own.filter(Boolean) })).filter(({ all }) => all.length);
      return any.length ? { any } : null;
    }

    return alternatives(true);
  }

  const inWords = ({ any, all, not, shown }, isInside) => shown ?? (not ? `not ${inWords(not, true)}`
    : all ? all.map((part) => inWords(part, true)).join(" and ")
    : isInside ? `(${inWords({ any })})` : any.map((part) => inWords(part)).join(", or "));

  const content = ({ title, passages }) => `${title}\0${passages.map(({ text }) => text).join(" ")}`;

  // The BM25 score of each of these documents that is found.
  function scores({ any, all, not, pattern, isAddress }, among) {
    const found = new Map(), add = (each, score) => found.set(each, (found.get(each) ?? 0) + score);
    if (any) for (const part of any) scores(part, among).forEach((score, each) => add(each, score));
    else if (all) {
      const own = all.map((part) => { const kept = scores(part, among); among = [...kept.keys()]; return kept; });
      for (const each of among) for (const kept of own) add(each, kept.get(each));
    } else if (not) {
      const unwanted = scores(not, among);
      for (const each of among) if (!unwanted.has(each)) add(each, 0);
    } else {
      const uses = among.map((each) => (isAddress ? fold(content(each)) : prose[each.number]).match(pattern)?.length ?? 0);
      const rarity = Math.log(1 + among.length / (1 + uses.filter(Boolean).length));
      among.forEach((each, at) => uses[at] && add(each, rarity * uses[at] / (uses[at] + 0.375 + 1.125 * prose[each.number].length / typical)));
    }
    return found;
  }

  // Where the wanted terms stand in a text, ascending.
  function spans(terms, text) {
    const own = proseOf(text), found = terms.filter((each) => each.isWanted).flatMap((each) =>
      [...(each.isAddress ? fold(text) : own).matchAll(each.pattern)].map((match) => [match.index, match.index + match[0].length]));
    found.sort((a, b) => a[0] - b[0]);
    if (!found.length || !/[^\0-\x7f]/.test(text)) return found;
    const places = [];
    for (const sign of text.matchAll(/./gsu)) for (let n = foldSign(sign[0]).length; n--; ) places.push(sign.index);
    return found.map((span) => span.map((at) => places[at] ?? text.length));
  }

  return (query) => {
    const terms = [], tree = parse(query, terms);
    if (!tree) return null;
    prose ??= documents.map((each) => proseOf(content(each)));
    typical ??= prose.reduce((sum, text) => sum + text.length, 0) / prose.length;
    return { scores: scores(tree, documents), spans: (text) => spans(terms, text), shown: inWords(tree) };
  };
}
