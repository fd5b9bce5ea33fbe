"""Everyday words, folded. A word that is not here may be a name or a password."""

import re
from functools import lru_cache


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set("""
    a about above after again against ah aha alas all almost already also although always am an and
    another any anybody anyone anything anyway are aren around as at back be because been before
    behind being below between both but by can cannot cant could couldn did didn didnt do does doesn
    doesnt doing don dont down during each either else enough even ever every everybody everyone
    everything everytime few for from had has hasn hasnt have haven havent having he hello her here
    hers hey hi him his how however i if im in instead into is isn isnt it its ive just let lets
    many maybe me might mine more most much must my myself nah neither never no nobody none nope nor
    not nothing now of off oh ok okay on once only onto or other our ours out over per perhaps phew
    please pls plz quite rather really same she should since so some somebody someone something
    sorry still such sure than thank thanks that thats the their them then there these they this
    those though through thx till to too uh um umm under unless until up upon us very via was wasn
    we well were what whats when where whether which while who whom whoops whose why with within
    without won wont would ya yea yeah yep yes yet you your youre yours yup
    al aqui como con cual de del donde el ella en es esta este esto gracias hola la las los mi mis
    muy para pero por porque que quiero se si soy su sus tengo tu un una usted y ya yo
    aber auch auf aus bei bin bitte danke das dem den der die ein eine einen es fur habe hallo hier
    ich ihr ihre im ist ja kann mein meine mich mir mit nein nicht noch oder sehr sie sind und vom
    von wie wir zu zum zur ab bis dann nur ohne
    au avec bonjour ce cette chez dans des du elle est et il je le les ma mais merci mes moi mon ne
    non nous ou oui pas pour qui suis sur tres une votre vous
    com da do dos e ela ele em eu meu minha muito na nao o obrigada obrigado oi ola os seu sim sou
    mas quero sua um uma voce che ciao di gli grazie ho io mio sono suo tuo""")

_CONTENT_WORDS = word_set("""
    able absolute accept access account acct accurate across act action active actual add address
    adjust admin adult advance advantage advice advise afraid afternoon age agent ago agree ahead
    air airline airport alert alive allergic allow alone along alright amaze amazing amount android
    angry annoy annual answer anxious apartment api apologies apologize app appear apple apply
    appointment appreciate approve area argument arrive article ask asleep assist assistant attach
    attempt attention auto automatic available avoid await awake aware away awesome awful baby bad
    bag balance bank bar base basic battery beautiful become bed begin beginner believe benefit best
    better beyond big bill billing bit blank blind block blue board body bogus book boot bored boss
    bot bother bottom bought box boy brand break brief bright brilliant bring broke broken bronze
    brother browser buddy budget bug build bus business busy button buy bye cake call calm came
    camera cancel car card care carrier carry cart case cash catch cause cell center centre certain
    chance change channel character charge chat chatbot cheap check checkout cheers child children
    choice choose city claim class clean clear click client clinic clock close cloud club coach coat
    code coffee cold colleague college color colour column come comment common community company
    compare complain complete complex computer concern config confirm confuse connect consider
    console contact contain content context continue contract control cool copy correct cost count
    country couple coupon course cover crap crash crazy create credit critical curious current
    custom customer cut dad daily damage damn dark data database date daughter dead deaf deal dear
    debit decide decline default define delay delete deliver delivery demo deny department deposit
    describe design desk desktop desperate detail developer device diabetic different difficult
    digit digital dinner direct director disable discount display doctor document dog dollar domain
    done door double doubt download draft dress drive driver drop due dumb duplicate eager early
    easy eat economy edit effect eight eligible email employee empty enable end engine engineer
    enjoy ensure enter enterprise entire entry env environ error estimate evening event exact
    example excellent except exchange excite excuse exist expect expensive experience expert expire
    explain export express extra face fact fail fair fake fall false familiar family fan fantastic
    far fast father fault favorite favourite feature fed fee feedback feel female field figure file
    fill final finance find fine finish fire first fit five fix flat flight floor fly folder folks
    follow food force forever forget forgot forgotten form formal format forward found four fraud
    free fresh friend front frozen frustrate full fun function funny furious future game garbage
    gave general generate generic get gift girl give given glad global go goal going gold gone gonna
    good goodbye got gotcha grade grateful great group guess guest guide guy guys half hand handle
    hang happen happy hard hash hat hate head health hear heart heavy held help hidden high hire
    history hit hmm hold holder holiday home honest hopeless horrible hospital host hot hotel hour
    house huge human hungry hurry husband id idea ideal ill image import important impossible
    include incorrect increase indeed index info inform input insane inside install insurance
    interest internal international internet invalid invite invoice issue item jacket jeans job join
    joke keep key kid kind kindly knew know known label lady language laptop large last late later
    launch lazy lead learn least leave left legal length less lesson letter level licence license
    life lifesaver light like limit line link list listen live livid load loan local location lock
    log login lol look lose loss lost lot love low loyal luck lucky lunch machine mad madam made
    mail main make male man manage manager manual map market master match mate math matter mean
    meant media medical medium meet member membership memory mention menu mess message method middle
    mind minimum minor minute mis miss mistake mobile mode model modern mom moment money month
    morning mother move multiple mum music name national native near necessary need nervous net
    network neutral new news next nice night nine nonsense normal note notice null number object
    offer office official offline often old one online oops open operator option order ordinary
    original outside overdue own owner pack package page paid pair pants paper parcel parent part
    partner party pass passenger passport password past path patient pay payment pending people
    perfect period person personal phone photo pick picture piece pin place plan platform platinum
    play plus point policy poor portal position positive possible post power prefer pregnant premium
    prepare present press pretty previous primary print prior private pro problem proceed process
    product professional professor profile program project promo prompt proper protect proud provide
    public pull purchase pure purple purpose push put python query question quick quiet quote random
    range rate reach read ready real reason receipt receive recent recipient record recover red
    reference refresh refund register regular relevant remain remember remind remove renew rent rep
    repair repeat replace reply report representative request require reserve reset resolve resource
    respond response rest restart result retire return review ridiculous right risk road robot role
    room root round route row rubbish rude rule run sad safe said sale sales sample save saw say
    scam schedule school scream screen script scroll search seat second secret section secure
    security see seem seen select self sell send senior sense sensitive sent separate serious server
    service session set setting setup seven several shall share sheet ship shirt shoe shop short
    show sick side sign silly silver similar simple single sir sister site six size skip sleep slow
    small smart social software sold solid solve son soon sort sound source space spam speak special
    specific speed spell spend spoke staff stand standard start state status stay step stock stolen
    stop storage store story str strange street stress string strong struggle stuck student study
    stuff stupid style subject submit subscribe success suggest suite summary super supervisor
    supply support suppose surname suspend swap sweet switch sync system tab table take taken talk
    task tax teach teacher team tech technical tell temp temporary ten term terrible test text thing
    think third thought three ticket tier time tip tire title today together token told tomorrow
    tonight took tool top topic total touch town track train transfer transit travel trial trip
    trouble true trust try turn tutor twice two type typical typo unable unacceptable unavailable
    unclear understand understood unfair unhappy unique unit unknown unlock unsure update upgrade
    upload upset urgent url use user username using usual valid value vault vegan vegetarian verify
    version video view virtual visa visit voice wait wallet want warm warn warranty waste watch
    water way weak weather web website week weekend weird welcome went whatever whole wide wife wifi
    window wire wish woman wonder word work world worried worry worse worst worth wow wrap write
    written wrong wrote year yellow yesterday zero zip zone
    wasnt wouldnt couldnt shouldnt arent werent theyre
    bean gee soo earlier grow impatient milk russian sauce signal
    monday tuesday wednesday thursday friday saturday sunday january february march july september
    october november december american australian british canadian chinese dutch english european
    french german indian irish italian japanese mexican portuguese spanish amazon azure chatgpt
    chrome excel gmail google iphone java linux mastercard microsoft outlook paypal dob ssn cvv exp
    mr mrs ms dr ai faq asap btw fyi etc ref tel pm usa uk
    ayuda bien buenas buenos claro cliente correo cuenta dias equipo favor fecha necesito nombre
    nueva nuevo numero pedido problema senor senora tardes telefono vale
    damen dank frau freundlichen geboren gerne gut guten herr herren konto kunde kundin leider
    morgen neu nummer schon tag vielen zusammen
    adresse besoin bonsoir cliente commande compte content desole desolee madame monsieur nee nom
    beaucoup tous boa bom certo conta dia noite nome novo preciso senhor senhora tarde
    bene buonasera buongiorno mille nata nato ordine salve signor signora tutti""")

# Function words elsewhere, but names in an English chat.
FOREIGN_NAMES = word_set("ella elle nur uma")
NEVER_IN_A_NAME = FUNCTION_WORDS - FOREIGN_NAMES
# Both a word and a name: masked only where it is used as a name.
GIVEN_WORDS = FOREIGN_NAMES | word_set("""
    amber angel april archer art ash aspen august autumn basil bill blossom bob brook candy carol
    chase cherry chip chuck clay cliff clover cooper crystal daisy dawn dean destiny don drew earl
    ember eve faith fern frank gene ginger grace grant guy harmony hazel heather holly honey hope
    hunter iris ivy jack jade jay jean joy june juniper lily mark mason max may melody mercy mia
    miles misty nick olive opal pat patience pearl penny poppy precious raven ray reed rich river
    rob robin rose rowan ruby rusty sage sandy scout sky skye sue summer sunny tanner violet wade
    will willow wren blessing charity comfort constance prudence temperance verity felicity merry
    bud buck dusty flint flora forrest glen heath hank kit lance laurel norm
    paige pip ridge rocky rod trinity wally woody""")
WORD_NAMES = GIVEN_WORDS | word_set("""
    baker banks bell berry bishop black brooks brown bush carpenter cook cross day field fields
    fisher ford forest fox gray green grey hall hill hunt king knight lane lee little long love
    major mills moon page park porter potter price rice skip snow song stone sun swift walker ward
    wells west white winter wolf wood woods young""")

LISTED = FUNCTION_WORDS | _CONTENT_WORDS
_INFLECTION = re.compile(r"(?:s|es|ed|d|ing|ly|ies|ied|ily)$")
_DERIVED = re.compile(r".{2}(?:[ts]ion|ness|[ai]ble|less|ful|ous|ical|ize|[an]lly|[nt][et]ly)s?$")
# Mostly words, but also Harding, Alfred, Clement and Felicity.
_LIKELY_DERIVED = re.compile(
    r".{2}(?:ment|ive|ity|ise)s?$"
    r"|.{4}(?:[^mjqy]ing|[^er]ed|[aeiou]red|mente)(?<!hamed)(?<!ammed)(?<![oi]ling)$"
)


@lru_cache(maxsize=16_384)
def is_ordinary(word: str) -> bool:
    """Whether a folded word is listed, or ends as few names do."""
    return is_listed(word) or bool(_LIKELY_DERIVED.search(word))


@lru_cache(maxsize=16_384)
def is_listed(word: str) -> bool:
    """Whether a folded word is in the lists, is a form of one that is, or ends as no name does."""
    if word in LISTED or _DERIVED.search(word):
        return True
    stem = _INFLECTION.sub("", word)
    forms = (
        stem,
        stem + "e",
        stem + "y" * word.startswith("i", len(stem)),
        stem.removesuffix(stem[-2:-1]),
        word.removesuffix("s"),
    )
    return len(stem) > 2 and stem != word and not _CONTENT_WORDS.isdisjoint(forms)
