"""What people and review tools write for a decision, or for the lack of one."""

import re
import unicodedata

from tartui.model.document import Decision
from tartui.model.lists import spelling

Meanings = dict[str, Decision | None]  # None: nobody has decided yet

_RELEVANT = (
    "1,yes,y,true,t,include,included,inclusion,incl,in,relevant,responsive,selected,eligible,"
    "accept,accepted,keep,✓,✔,ja,wahr,einschluss,eingeschlossen,einschließen,oui,vrai,inclus,"
    "inclure,pertinent,sí,verdadero,incluir,incluido,relevante,sim,verdadeiro,vero,incluso,"
    "includere,waar,includeren,geïncludeerd,tak,evet,да,включить,是,纳入,相关,はい,採用,예,포함"
)
_IRRELEVANT = (
    "0,no,n,false,f,exclude,excluded,exclusion,excl,out,irrelevant,not relevant,non relevant,"
    "nonrelevant,not responsive,non responsive,nonresponsive,not included,not selected,"
    "ineligible,not eligible,reject,rejected,drop,discard,✗,✘,nein,falsch,ausschluss,"
    "ausgeschlossen,ausschließen,nicht relevant,non,faux,exclu,exclure,non pertinent,falso,excluir,"
    "excluido,irrelevante,no relevante,não,escluso,escludere,nee,onwaar,excluderen,geëxcludeerd,"
    "niet relevant,nej,nei,nie,hayır,нет,исключить,否,排除,不相关,いいえ,除外,아니오,아니요,제외"
)
_MAYBE = (
    "maybe,may be,perhaps,unsure,not sure,unclear,not clear,uncertain,doubtful,borderline,"
    "can't tell,cannot tell,can't decide,don't know,do not know,second opinion,vielleicht,unklar,"
    "unsicher,fraglich,eventuell,peut être,incertain,douteux,à discuter,quizás,quizá,tal vez,"
    "dudoso,duda,incierto,talvez,dúvida,duvidoso,incerto,forse,dubbio,misschien,twijfel,onzeker,"
    "onduidelijk,kanske,kanskje,måske,osäker,usikker,może,być może,belki,возможно,может быть,"
    "не уверен,неясно,不确定,不確定,可能,也许,存疑,たぶん,不明,保留,아마도,불확실,보류"
)
_UNREAD = (
    "na,n/a,n.a,#n/a,<na>,nan,null,pending,undecided,unknown,undetermined,missing,tbd,tbc,todo,"
    "to do,not yet,in progress,skip,skipped,ausstehend,unbekannt,ungeprüft,ungelesen,ungesichtet,"
    "unbewertet,unentschieden,k.a,en attente,en cours,à faire,à lire,à évaluer,à trier,à vérifier,"
    "indécis,inconnu,pendiente,pendente,in attesa,in sospeso,ongelezen,onbekend,onbeslist,n.v.t,"
    "nvt,oczekuje,beklemede,ожидает,待定,待筛选,待审,未筛选,未审,未读,未标注,未定,未読,未評価,"
    "未判定,未確認,미정,미검토,대기"
)
# These could as well be topics, such as "conflict", or codes.
_MAYBE_AMONG_DECISIONS = (
    "m,u,doubt,query,check,disagree,disagreement,disputed,konflikt,conflit,conflicto,conflito,"
    "conflitto,конфликт,冲突"
)
_UNREAD_AMONG_DECISIONS = (
    "none,-,--,–,—,.,blank,empty,new,open,later,hold,on hold,review,ongoing,waiting,offen"
)
_DONE = (
    "screened|vetted|read|seen|reviewed|assessed|rated|coded|labell?ed|checked|decided|evaluated|"
    "classified|judged|voted|started|done|assigned|processed|sorted|set|tagged|annotated|resolved"
)
_NOT_DONE = re.compile(
    rf"(not (yet )?(been )?|un ?|non ?|(still |yet )?to be )({_DONE})( yet)?"
    r"|(to|needs?( to)?|for|under|in) (screen|review|read|check|assess|vet|code|decide)(ing)?"
    r"|no (decision|label|vote|rating|consensus)s?( yet)?"
    r"|(noch )?nicht (gepruft|gesichtet|gescreent|bewertet|gelesen|bearbeitet|entschieden)"
    r"|(non|pas( encore)?) (evalue|lu|trie|examine|verifie|traite|valutato|letto|esaminato)e?s?"
    r"|(no|nao|sin|sem|por) (revis|evalu|avali|crib|tri|class?ific|analis|decid)(ad[oa]|ar|ir)"
    r"|(nog )?niet (gescreend|beoordeeld|gelezen|bekeken)|da (valutare|leggere|esaminare)"
    r"|(ej|inte|ikke) (granskad|bedomd|vurdert|vurderet|screenet)"
    r"|не (проверен|просмотрен|оценен|прочитан)[оа]?"
)
# The first that a phrase matches says what it means.
_PHRASES: list[tuple[re.Pattern[str], Decision | None]] = [
    (re.compile(r"\?$|second opinion"), Decision.MAYBE),
    (re.compile(r"^(excluded?|wrong)\b"), Decision.IRRELEVANT),
    (
        re.compile(
            r"\b(maybe|unsure|unclear|uncertain|possibl[ey]|probabl[ey]|potentially|(un)?likely|"
            r"partly|partially|discuss(ion)?|conflict(s|ed|ing)?)\b"
        ),
        Decision.MAYBE,
    ),
    (re.compile(r"\b(pending|awaiting|yet)\b|^(noch|nog|pas encore|aun|ainda) |^[未待]"), None),
    (re.compile(r"^included?\b"), Decision.RELEVANT),
]


def word_of(cell: str) -> str:
    """The cell's spelling without accents, which people leave out, and a closing full stop."""
    letters = unicodedata.normalize("NFKD", spelling(cell).replace("’", "'"))
    word = re.sub("[\u0300-\u036f\ufe0f]", "", letters)
    return word.rstrip(".!") or word


def _meanings(*lists: tuple[str, Decision | None]) -> Meanings:
    return {word_of(word): meaning for words, meaning in lists for word in words.split(",")}


_CERTAIN = _meanings(
    (_RELEVANT, Decision.RELEVANT),
    (_IRRELEVANT, Decision.IRRELEVANT),
    (_MAYBE, Decision.MAYBE),
    (_UNREAD, None),
)
_LIKELY = _meanings(
    ("i", Decision.RELEVANT),
    ("e", Decision.IRRELEVANT),
    (_MAYBE_AMONG_DECISIONS, Decision.MAYBE),
    (_UNREAD_AMONG_DECISIONS, None),
)
# A tool's own codes. EPPI-Reviewer flags every record "I" until somebody excludes or deletes it.
ABSTRACKR: Meanings = {
    "1": Decision.RELEVANT,
    "0": Decision.MAYBE,
    "-1": Decision.IRRELEVANT,
    "x": Decision.MAYBE,
    "o": None,
}
EPPI_REVIEWER: Meanings = {"i": None, "e": Decision.IRRELEVANT, "d": None, "s": None}


def certain_meanings(words: set[str]) -> Meanings:
    """Of those words that mean the same in any column."""
    known = {word: _CERTAIN[word] for word in words if word in _CERTAIN}
    known |= {word: None for word in words if _NOT_DONE.fullmatch(word)}
    return known | {word: Decision.MAYBE for word in words if set(word) == {"?"}}


def likely_meanings(words: set[str]) -> Meanings:
    """Of all the words and phrases that mean something in a column of decisions."""
    known = {word: _LIKELY[word] for word in words if word in _LIKELY} | certain_meanings(words)
    for word in words - known.keys():
        if votes := _votes(word):
            known[word] = votes.pop() if len(votes) == 1 else Decision.MAYBE
        elif fitting := [meaning for phrase, meaning in _PHRASES if phrase.search(word[:200])]:
            known[word] = fitting[0]
    return known


def _votes(word: str) -> set[Decision | None]:
    """What several reviewers said, as in "yes/no" or Rayyan's {"Ann"=>"Included"}."""
    votes = re.findall(r'"\s*=>\s*"(\w+)"', word) or re.split(r"\s*[/;,|]\s*", word)
    is_votes = all(vote in _CERTAIN and not vote.isdigit() for vote in votes)
    return {_CERTAIN[vote] for vote in votes} if is_votes else set()


def meaning_of(cell: str) -> Decision | None:
    return _CERTAIN.get(cell) or _CERTAIN.get(word_of(cell)) if cell else None
