"""The words around a name that speak for a person, or for a product or a place."""

import re

from pipeline.prepare.privacy.words import word_set

TAKES_A_PERSON = word_set("""
    ask asked asking tell told telling call called calling text texted email emailed cc ping show
    meet met thank invite invited remind contact pay paid owe owes let help helped under attn
    forward reach notify inform marry married dating miss hired fired congratulate rsvp agent nurse
    doctor tech technician driver courier rep coach dentist therapist pharmacist supervisor advisor
    adviser adjuster manager officer engineer plumber tutor colleague teammate student client
    customer patient guest passenger tenant employee member baby kid kin ex gf bf roomate flatmate
    housemate friend mate buddy boss sister brother aunt auntie uncle husband wife son daughter
    partner cousin niece nephew neighbour neighbor host landlord teacher prof tita tito tia tio
    aunty named texting messaged message dm tag welcome little boys principal headteacher captain
    pastor rabbi imam counsellor counselor instructor trainer vet girls kids twins children buzz
    porteiro concierge receptionist cleaner carer caretaker helping assisting w/ hote conseiller
    conseillere profe profesor profesora vecino vecina agente berater kollege atendente motorista
    entregador gerente tecnico tecnica vendedor vendedora medico medica seu dona repartidor
    conductor asesor asesora enfermera jefe jefa companero companera livreur chauffeur technicien
    voisin voisine proprietaire medecin fahrer techniker mitarbeiter mitarbeiterin beraterin nachbar
    nachbarin vermieter vermieterin chef chefin corriere operatore operatrice autista vicino vicina
    consulente installer electrician mechanic stylist barber cashier waiter waitress server salesman
    realtor broker solicitor attorney accountant midwife surgeon physio caseworker babysitter sitter
    guy lady associate contractor intern lodger walker lead ta cheers attention bride groom assigned
    nan nana gran granny grandma grandpa mum mom dad stepson stepdaughter applicant candidate
    bewerber bewerberin candidato candidata""")
OFTEN_TAKES_A_PERSON = word_set("""
    for from to with by add added remove give gave send sent put have had just its thats was and
    para pour fur per con com avec mit von""")
PERSON_BEFORE = re.compile(
    r"""(?: \b (?: (?: spoke | speak | speaking | talk | talked | talking | chat | chatting
                     | meeting | appointment | session | lesson | call | you | 1:1 | lunch
                     | interview | book | booked | share | split[ ]it | class | consultation )
                   [ ] (?: to | with )
                 | (?: belong(?: s | ed ) | invoice
                     | addressed | assigned? | reassign | letter | email | message | note
                     | reply | rsvp | transfer | money | say | write | it | this | over ) [ ] to
                 | (?: ask | up | account | booked | reservation | booking | gift | card | table
                     | appointment | is | it'?s | ticket | seat | one ) [ ] for
                 | (?: signed | approved | handled | sent | served | seen | helped | for ) [ ] by
                 | behalf[ ]of | care[ ]of | c/o | s?he[ ](?:is|was) | s?he'?s | me[ ]and
                 | (?: it | that )'?s (?: [ ]just )? | this[ ]is
                 | (?: it | this | love | regards | card | gift | message | email | call ) [ ] from
                 | call(?: s | ing )? [ ] (?: me | him | her ) | left[ ]with
                 | (?: citofono | campanello | timbre | klingel | sonnette ) (?: [ ]\S{1,6} ){0,2}
                 | (?: com | para )[ ][ao] | (?: dile | di | dis | avisa | digli ) [ ] a
                 | (?: chat | case | ticket ) [ ] to
                 | (?: loop\w* | bring\w* | copy\w* ) [ ] in | fala[ ]e[ ][ao] | guests?:
                 | to[ ]recommend | (?: user | customer | caller ) [ ] is | (?: from | to | cc ) : )
          | \b (?: sen[dt] | pay | transfer | owe ) [ ] [$€£]? [0-9][0-9.,]{0,12} [ ] to ) [ ] $""",
    re.VERBOSE,
)
PERSON_AFTER = re.compile(
    r"""(?: [ ] (?: said | says | told | tells | asked | asks | wants | wanted | keeps | thinks
                  | promised | wrote | emailed | texted | called | replied | lives | owes | forgot
                  | died | passed | mentioned | suggested | speaking | joined | has[ ]joined | turns
                  | down[ ]as | working | approve
                  | (?: me[ ] | m'a[ ] | mi[ ]ha[ ] | ha[ ] | a[ ] | hat[ ](?: mir[ ] )? )?
                    (?: disse | falou | prometeu | pediu | dijo | prometio | pidio | dit | promis
                      | detto | promesso | sagte | meinte | gesagt | versprochen )
                  | turned | quit | paid | likes | loves | hates | who | for[ ](?: his | her )
                  | and[ ](?: i | me | his | her )
                  | will[ ](?: call | join | contact | be[ ]with | ring )
                  | as[ ](?: an? | my | the ) (?:[ ]\w+)? [ ](?: driver | user | admin | guest )
                  | at[ ](?: reception | the[ ]front[ ]desk ) | (?: from | in | on ) [ ]
                    (?: account\w+ | billing | sales | support | hr | finance | marketing | legal
                      | dispatch | y?our (?:[ ]\w+)? [ ](?: team | branch | store ) ) )
          | ,[ ](?: s?he | my | our | his | her | who | aged? | can[ ](?: you | i ) | could[ ]you )
          | [ ]\( (?: my | aged? | son | daughter | wife | husband | child | adult )
          | 's[ ] (?: account | order | booking | claim | policy | appointment | bill | card | mum
                    | mom | dad | birthday | wedding | email | phone | number | teacher | desk
                    | lesson | class | shift | ticket | seat | prescription | school | room | name
                    | passport | laptop | badge | access | party | results? | grades? | address )
        ) \b""",
    re.VERBOSE,
)
# Software and parcels do things too, but seldom these.
DEED = re.compile(
    r"""(?: [ ] (?: just | already | never | still | also | accidentally | has | had | is | was ) )?
        [ ] (?: (?! crash | fail | stopp | start | arriv | ship | work | charg | bill | updat
                  | reject | declin | block | return | releas | launch | bas | locat | cover | expir
                  | connect | install | support | open | clos | delay | cancel | renew | includ )
                [a-z]{3,12}ed
              | didn'?t[ ](?: come | show | turn | call | reply ) | can'?t[ ](?: have | eat )
              | set | put | took | gave | left | made | came | went | brought | bought | got | saw
              | can[ ](?: see | meet | take | do ) | knows | needs | works?[ ](?: here | there )
              | (?: free | available | in ) [ ] (?: at | today | tomorrow )
              | next[ ]door | off[ ](?: the | my | our )
              | will[ ]be[ ](?: there | in ) | is[ ](?: [0-9]{1,2} | off | away | sick | ill )
              | has[ ]a[ ](?: fever | cold | rash | cough ) | pick (?: s | ing )? ) \b""",
    re.VERBOSE,
)
IS_SOMEONES = re.compile(r" (?:is|was) (?:my|our|the|your|his|her|a) (\w+(?: \w+)?)")
SUBJECT = re.compile(r"'s\b| (?:is|was|has|had|will|can|needs|did|does|doesn'?t|didn'?t)\b")
CLAUSE_END = re.compile(r" ?(?:[.,!?;:)\n\0\1]|- )| and\b")
PRONOUN = re.compile(r"\b(?:she|he|her|him|his|shes|hes)\b")

TAKES_A_PLACE = word_set("to from of para de a pour per")
TAKES_A_DATE = word_set("from until till since before after last next early late mid by of")
OWNED = re.compile(r"\b(?:his|her|its|of|is) $|'s $")
TAKES_A_THING = word_set("""
    the a an some any these those my our your their this that new no in on at near into via using
    use uses used install installed open run running vs or visit visiting like try tried taking sul
    nel del du au mein meine ein eine einen carte tarjeta carta cartao pizza tarif tarifa plano
    contratto contrato contrat model modelo modello brand marca enjoy watch watching watched listen
    listening starring avoid hurricane one two three st st. saint el la un una il le der
    die das en em na im nach""")
GOING_SOMEWHERE = re.compile(
    r"""\b (?: fl[iy]\w* | train | bus | ferry | trip | travel\w* | ship\w* | mov\w+ | switch\w*
             | upgrad\w+ | migrat\w+ | connect\w* | driv\w+ | go | going | log\w* | sync\w* | export
             | import | integrat\w+ | subscri\w+ | access | i'?m | am )
        \b [^.?!,]{0,24} \b (?: to | from | with ) [ ] $""",
    re.VERBOSE,
)
THING_AFTER = re.compile(
    r" (?:[A-Z]\w|v?[0-9]{1,4}\b(?![ /.:-]?[0-9]{2}| ?[ap]m))"
    r"| (?:[0-9]{1,4}(?:mg|ml|g)\b|> |& [A-Z]\w+ [A-Z]|support\b)"
    r"|[_=(/]|\.\w|['’]s(?:[.,!?\0]| disease)"
)
INITIAL = re.compile(r"(?<![^ ])[a-z]\. $|\bby [b-hj-z] $")
TITLE_GOES_ON = re.compile(r"[a-z,] [A-Z]\w+ $")
LINE_START = re.compile(r"(?:\n|[0-9][\])]? ?-?) ?$")
BRAND_ENDING = re.compile(
    r"(?:[^el]ly|ify|[^a]x|ol|[it]tor|ine?x|pic|ier|able|hub|star|bus|tel|net|co|[0-9])$"
)
ADDRESSED = re.compile(r", (?:i|i've|i'm|you|your|we|thanks?|sorry|please)\b| \(\w+\) (?:has|is) ")
TASK = re.compile(r" (?:to|will|owns) [a-z]")
QUANTITY = re.compile(r"(?<![^ ])[0-9]{1,2}(?: de)? $")
LESSONS = word_set("essay quiz trivia novel biography philosopher theory century famous homework")
STUDY = re.compile(
    r"\b(?:who'?s the|ceo|president|capital|(?<!, )who (?:wrote|was|won|is|invented|\w+ted)|essay"
    r"|quiz|trivia|history|novel|biography|books"
    r"|author|philosoph\w+|movie|film|album|explain|theor\w+|century|famous)\b"
)
