"""The titles, relations, greetings and sign-offs that come before a name."""

from pipeline.prepare.privacy.folding import normalise
from pipeline.prepare.privacy.names.people import Cue
from pipeline.prepare.privacy.transcript import beginnings_of

_TITLES = """mr, mrs, ms, miss, mx, dr, prof, professor, sr, sra, srta, dra, senor, senora, senhor,
    senhora, herr, herrn, frau, monsieur, madame, mme, mlle, signor, signora, sig, dott, docteur,
    doctora, doutor, doutora, dottor, dottore, dottoressa, doktor, rev, sgt, capt"""
_RELATIONS = """
    wife, husband, partner, son, daughter, mother, father, mom, mum, dad, brother, sister, friend,
    colleague, coworker, boss, manager, landlord, landlady, neighbor, neighbour, roommate, aunt,
    uncle, cousin, niece, nephew, grandma, grandpa, grandmother, grandfather, grandson,
    granddaughter, girlfriend, boyfriend, fiance, fiancee, teacher, tenant, nurse, spouse, kid,
    child, toddler, baby, ex, gf, bf, flatmate, housemate, stepson, stepdaughter, nan, nana, gran,
    granny, auntie, sis, bro, bestie, buddy, mate, carer, nanny, therapist, doctor, lawyer,
    assistant, supervisor, in law, abuela, abuelo, hermana, hermano, amiga, amigo, oma, opa,
    bruder, schwester, freund, freundin, kollege, kollegin, frere, soeur, amie, collegue, avo,
    irma, irmao, nonna, nonno, sorella, fratello, amica, amico, collega, madre, padre, hijo, hija,
    esposo, esposa, marido, mutter, vater, sohn, tochter, mann, mere, pere, fils, fille, mari,
    femme, mae, pai, filho, filha, moglie, marito, figlio, figlia, zio, zia,
    tio, tia, oncle, tante, onkel"""
_SIGN_OFFS = """regards, sincerely, best, cheers, wishes, yours, truly, faithfully, warmly, love,
    thanks, thank you, atentamente, saludos, saludo, gruße, grußen, gruß, grusse, grussen,
    cordialement, atenciosamente, cumprimentos, saluti, abraco, abracos, abrazo, besos, beijos,
    bises, amicalement, ta, lg, vg, mfg"""
_SOMEONE = "lady woman man guy girl boy chap gentleman someone person agent rep colleague friend"
_PHRASES = {
    Cue.LIKELY: f"""{_RELATIONS}, thanks, thank you, hi, hello, hey, dear, welcome, welcome back,
        morning, afternoon, evening, bye, goodbye, sorry, meet you, this is, named, sign it,
        sign it as, sign as, signed, name of, don, dona, hola, gracias, estimado, estimada, ici,
        hallo, danke, dank, liebe, lieber, guten tag, ich bin, hier ist, hier spricht, bonjour,
        merci, cher, chere, je suis, ola, oi, obrigado, obrigada, prezado, prezada, sou o, sou a,
        sono la, sono il, soy la, soy el, aqui e, aqui e a, aqui e o, c est, habla, ciao, grazie,
        gentile, buongiorno, sono, cheers, happy birthday, congratulations, congrats, moi c est,
        firma como, nombre de, nome de, nom de, nome di""",
    Cue.STRONG: f"{_TITLES}, i m, im, i am, call me, calls me, sign it from, soy, sou,"
    + ",".join(f"{who} called, {who} named" for who in _SOMEONE.split()),
    Cue.STATED: """i go by, me llamo, ich heiße, ich heisse, m appelle, me chamo, chamo me,
        mi chiamo""",
}
CUES = {normalise(p): cue for cue, phrases in _PHRASES.items() for p in phrases.split(",")}
TITLE_WORDS, RELATION_WORDS, SIGN_OFF_WORDS = (
    frozenset(map(normalise, phrases.split(","))) for phrases in (_TITLES, _RELATIONS, _SIGN_OFFS)
)
BEGINNINGS = beginnings_of(*_PHRASES.values(), _SIGN_OFFS)
