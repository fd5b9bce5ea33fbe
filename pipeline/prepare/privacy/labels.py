"""The words that announce a personal value, in prose, in a question or as a JSON key."""

import re
from typing import NamedTuple

from pipeline.prepare.privacy.folding import normalise
from pipeline.prepare.privacy.kinds import Kind, Label
from pipeline.prepare.privacy.transcript import Transcript, beginnings_of


class Meaning(NamedTuple):
    kind: Kind
    sure: bool  # "order number" promises a value; "order" only may have one after it


_ACCOUNTS = """
    account, acct, acc, customer, client, member, membership, patient, policy, contract,
    subscriber, subscription, loyalty, employee, student, routing, meter, serial, frequent flyer,
    gift card, payment, payment method, cuenta, cliente, contrato, poliza, konto, kunden, savings,
    checking, loan, mortgage, pension, insurance, group, rewards, skymiles, traveler, badge, staff,
    library card, medical record, record, tenant, kundin, mitglieds, versicherungs, versicherten,
    zahler, socio, adherent, abonne, matricula, utente, vertrags, compte, contrat, conta, conto,
    contratto"""
_ORDERS = """
    order, booking, reservation, confirmation, reference, ref, res, tracking, invoice, bill, ticket,
    case, claim, transaction, shipment, parcel, receipt, pedido, reserva, factura, bestell,
    bestellung, buchungs, rechnung, rechnungs, auftrags, sendungs, commande, facture, application,
    agreement, trip, ride, rental, return, refund, transfer, prescription, rx, quote, complaint,
    incident, request, package, delivery, waybill, inv, awb, po, purchase, itinerary, conf, buchung,
    auftrag, sendung, vorgangs, colis, suivi, envio, seguimiento, protocolo, rastreio, billet,
    billete, biglietto, bilhete, paquete, paket, pacco, spedizione, pratica, dossier, encomenda,
    fatura, ordine, prenotazione, fattura"""
_GOV_IDS = """
    passport, licence, license, tax, national, social security, national insurance, ni, nhs,
    medicare, pasaporte, reisepass, pass, ausweis, personalausweis, steuer, passeport, passaporte,
    passaporto, securite sociale"""


def _numbered(nouns: str) -> str:
    """Every way to say "the number of" each noun."""
    forms = (
        "{0} id, {0} ids, {0} number, {0} numbers, {0} no, {0} num, {0} nr, {0} nummer, {0} code,"
        "{0} ref, {0} reference, numero de {0}, numero do {0}, numero da {0}, numero di {0},"
        "numero d {0}, numero {0}, codice {0}"
    )
    return ",".join(forms.format(noun) for noun in nouns.split(","))


_MAYBE = {
    Kind.PERSON: """customer, passenger, patient, guest, recipient, payee, holder, owner, sender,
        contact, caller, driver, beneficiary, traveler, traveller, attendee, employee, author, pax,
        guardian, parent, occupant, pupil, alumno, alumna, aluno, aluna, eleve, schuler, rep, host,
        organizer, organiser, approver, reporter, resident, signatory, tenant, technician, courier,
        nick, intestatario, actor, visitor, candidate, cliente, recebedor, destinatario,
        destinataire, locataire, insured, policyholder, applicant, claimant, student, child, buyer,
        assignee, requester, kunde, kundin, inhaber, empfanger, titular, titulaire, titolare,
        pasajero, passager, passageiro, passeggero, paciente, paziente""",
    Kind.PHONE: """call, text, ring, reach, number, whatsapp, sms, fax, numero, nummer, llamar,
        llamame, zap, handy, appeler, rappeler, erreichbar, ligar, chiamare""",
    Kind.CARD: """card, visa, mastercard, amex, cc, tarjeta, karte, kreditkarte, carte, cartao,
        carta""",
    Kind.GOV_ID: """passport, licence, license, pasaporte, reisepass, passeport, passaporte, nie,
        ausweis, personalausweis, fuhrerschein, permis, patente, passaporto, cedula, cnh,
        sin, pan, nhs, ni, tin, ein, dl, ppsn, pps, nric, rut, nss""",
    Kind.ACCOUNT: """loan, badge, reg, registration, acc, account, acct, member, membership,
        policy, contract, id, gift card, cuenta, contrato, konto, vertrag, compte, contrat, conta,
        conto, contratto, socio, socia, adherent, abonne, abonado, mitglied, matricula, matricule,
        n client, tessera, carnet, subscriber, exhibitor, vendor, supplier, donor""",
    Kind.ORDER: _ORDERS + ", orders",
    Kind.USERNAME: """user, login, handle, insta, instagram, discord, ig, tiktok, twitter, snap,
        snapchat, twitch, github, reddit, telegram, steam, psn, etsy, ebay, venmo, skype, wechat,
        kakao, utilizador, utilisateur, nutzer, ign, gamer tag, tag, alias, usuario, utente,
        benutzer""",
    Kind.SECRET: "token, key, secret, session, pass, pw, bearer, authorization, clave, chave",
    Kind.BIRTH_DATE: "birthday, birth",
    Kind.ADDRESS: "street, live at, ship to, deliver to, shipping to",
}
_SURE = {
    Kind.PERSON: """name, names, full name, first name, last name, middle name, given name,
        family name, surname, forename, forenames, forename s, given names, first names,
        maiden name, nickname, cardholder, card holder, account holder, next of kin,
        who am i speaking, who am i talking, who am i chatting, with whom, who is this,
        should i call you, nombre, apellido, apellidos, como se llama, como te llamas, vorname,
        nachname, namen, heißen sie, heißt du, nom, prenom, nome, sobrenome, apelido, cognome,
        come si chiama, come ti chiami, con quien hablo, com quem falo, con chi parlo,
        mit wem spreche, who is it for, who s it for, who should i, who do i have""",
    Kind.EMAIL: "email, e mail, email address, e mail address",
    Kind.PHONE: """phone, phone number, phone no, telephone, telephone number, tel, mobile, cell,
        mobile number, cell number, cellphone, contact number, callback number, landline, msisdn,
        best number, number to reach, my number, your number, telefono, movil, celular, telefon,
        telefonnummer, handynummer, rufnummer, portable, telefone, telemovel, cellulare""",
    Kind.CARD: """card number, card no, credit card number, cc number, ending in, ending with,
        ends in, ends with, card ends, ending, terminada en, termina en, terminado em,
        final do cartao, endet auf, endend auf, se terminant par, finissant par, termina con,
        che finisce con, cartao final, com final, de final, terminacion, acaba en, acabada en,
        termina em, endziffern, endung, finit par, termine par, finisce con, finisce per,
        last digits, last 4, last four, kartennummer, kreditkartennummer,"""
    + _numbered("tarjeta, carte, cartao, carta"),
    Kind.CVV: "cvv, cvv2, cvc, cvc2, security code, prufnummer, cryptogramme, codigo de seguridad",
    Kind.IBAN: "iban",
    Kind.GOV_ID: """ssn, tax file number, medicare, social security, my social, national insurance,
        nino, itin, tfn, bsn, dni, nif, curp, cpf, cnpj, rg, codice fiscale, aadhaar, pesel,
        id card,"""
    + _numbered(_GOV_IDS),
    Kind.BIRTH_DATE: """date of birth, dates of birth, birth date, your birthday, bday, dob, d o b,
        born, nacimiento, nacio, nasceu, birthdate, geb, his birthday, her birthday, naci, nacido,
        nacida, geburtsdatum, geburtstag, geboren, naissance, ne le, nee le, nascimento, nasci,
        nascido, nascida, nascita, nato il, nata il""",
    Kind.IP: "ip, ip address",
    Kind.ACCOUNT: """sort code, bsb, plate, licence plate, plate number, reg number, my reg,
        kennzeichen, targa, placa, immatriculation, kundennr, mrn, imei, iccid, vin, id number,
        my id, license plate, number plate,"""
    + _numbered(_ACCOUNTS),
    Kind.ORDER: "pnr, record locator, localizador, rma," + _numbered(_ORDERS),
    Kind.USERNAME: """username, user name, user id, login name, login id, screen name, gamertag,
        logged in as, signed in as, log in as, login as, sign in as, logging in as, my handle,
        kennung, benutzerkennung, nutzername, anmeldename, network id, netid, which user, my login,
        your login, userid, psn id, account name, pseudo, mi usuario, tu usuario, su usuario,
        seu usuario, meu usuario, nombre de usuario, benutzername, identifiant, nom d utilisateur,
        nome de usuario, nome de utilizador, nome utente""",
    Kind.SECRET: """password, passwd, pwd, passcode, passphrase, pin, pin number, pin code, otp,
        verification code, one time code, 2fa code, access code, digit code, door code, gate code,
        sms code, texted me, they texted, got a code, recovery code, backup code, backup codes,
        memorable word, pickup word, collection word, security word, recovery words, seed words,
        magic word, memorable place, memorable answer, secret phrase, geheimzahl, code secret,
        palabra clave, palavra chave, parola d ordine, secret word, code word, secret answer,
        first pet, safe word, 2fa, first school, lockbox, seed phrase, recovery phrase, alarm code,
        lockbox code, entry code, key safe, wifi key, code we sent, code you sent, code we texted,
        code i sent, buzzer, keypad, lock combination, locker combination, my pw, mdp,
        security answer, security question, api key, secret key, access key, access key id,
        private key, account key, license key, client secret, session token, bearer token,
        api secret, pickup code, collection code, unlock code, activation code, reset code,
        access token, auth token, api token, refresh token, contrasena, passwort, kennwort,
        mot de passe, senha, palavra passe""",
    Kind.ADDRESS: """addr, where do you live, where should we send, address, street address, zip,
        zip code, postcode, postal code, direccion, domicilio, codigo postal, adresse, anschrift,
        plz, postleitzahl, code postal, endereco, morada, cep, indirizzo""",
}

MEANINGS = {
    normalise(phrase): Meaning(kind, sure)
    for sure, table in ((False, _MAYBE), (True, _SURE))
    for kind, phrases in table.items()
    for phrase in phrases.split(",")
}
ANY_NAME = frozenset({"name", "names", "nombre", "nom", "nome"})  # of a person or of a thing
_PERSON_BEFORE = re.compile(
    r"""(?: \b (?: my | your | ur | his | her | their | our | the | an? | and | or | what | which
                 | hi | hello | hey | by | with | need | have | get | provide | legal | real | new
                 | married | birth | former | preferred | nick | whose
                 | complete | customer | contact | passenger | patient | guest | holder | recipient
                 | payee | mi | su | tu | el | mein | ihr | der | mon | votre | le | meu | seu | o
                 | mio | suo | tuo | il | che | que | quel | qual | welchen )
          | 's | [0-9] ) [ _]$""",
    re.VERBOSE,
)
_PRODUCT_BEFORE = re.compile(r"\b(?:item|product|model|variant|error|event|build|plan)[ _]$")
_THING_BEFORE = re.compile(r"\w[ _.-]$")
_THING_AFTER = re.compile(
    r" of (?:the|your|this|an?) (?!account|card|pass|patient|person|guest|recipient|customer|payee)"
)
_BEGINNINGS = beginnings_of(*_MAYBE.values(), *_SURE.values())


def find_labels(transcript: Transcript) -> None:
    """The labels in reading order. The longest wins, so "user name" is not also "name"."""
    labels: list[Label] = []
    reached = 0
    for phrase, start, end in transcript.phrases(_BEGINNINGS, most_words=4, wanted=MEANINGS):
        if end > reached:
            if labels and start == labels[-1].start:
                labels.pop()
            kind, sure = MEANINGS[phrase]
            labels.append(Label(phrase, start, end, kind, sure))
            reached = end
    for label in labels:
        if label.phrase in ANY_NAME and _names_a_thing(transcript, label):
            label.sure = False
    transcript.labels = [
        label
        for label in labels
        if label.phrase != "id" or not _PRODUCT_BEFORE.search(transcript.before(label.start, 12))
    ]


def _names_a_thing(transcript: Transcript, label: Label) -> bool:
    """Tell "the file name" and "the name of the product" from "your name"."""
    before = transcript.before(label.start, 24)
    return bool(
        (_THING_BEFORE.search(before[-3:]) and not _PERSON_BEFORE.search(before))
        or _THING_AFTER.match(transcript.folded, label.end)
    )
