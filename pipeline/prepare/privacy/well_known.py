"""Brands, places and public figures that read like someone's name, and are left readable."""

from pipeline.prepare.privacy.folding import normalise
from pipeline.prepare.privacy.transcript import Transcript, beginnings_of
from pipeline.prepare.privacy.words import word_set

BRANDS = word_set("""
    acer adidas adobe aetna afterpay airbnb airbus airtable aldi alexa alipay allianz allstate amex
    amtrak ansible apache argos asana asda asos asus atlassian audi avis aviva axa barclays bbva
    bing bitcoin bluetooth bmw boeing bosch bose breville brita bunnings bupa cabify caixa calendly
    canva carrefour chanel chevrolet chevy chipotle cigna cisco citi citroen claude clearpay
    cloudflare coinbase comcast copilot correios correos cortana costco coursera covid cvs dacia
    datadog decathlon deezer deliveroo dell deloitte delonghi delta depop dhl dior discord disney
    django docker docusign dominos doordash dpd dropbox dunelm duolingo dyson easyjet ebay emirates
    endesa epson equifax ethereum etsy eurostar evri expedia experian facebook fastweb fedex ferrari
    figma firefox fitbit fiverr flipkart flixbus fnac fortnite garmin geico gemini giffgaff github
    gitlab glovo godaddy gopro grafana grubhub gucci halfords hermes heroku hertz hilton honda hsbc
    huawei hubspot hulu hyatt hyundai iberdrola iberia ibuprofen icloud ifood ikea imac instacart
    instagram intel intesa ios ipad itunes jenkins jetblue jira kafka kaufland kayak keurig kia
    kindle klarna klm kotlin kroger kubernetes latam lego lenovo levi lexus lidl linkedin lloyds
    logitech lowes lufthansa lyft macbook macos mailchimp mapfre marriott maytag mazda medicaid
    medicare mercadona mercedes miele minecraft mongodb monzo morrisons motorola mysql nandos
    natwest nespresso netflix netgear netto nginx nike nikon nintendo nissan nokia nordstrom nubank
    nvidia ocado okta onedrive openai optus oracle panasonic peloton peugeot philips photoshop
    pilates pinterest playstation pokemon porsche postbank postgres postgresql powerpoint prada
    primark qantas quickbooks rappi reddit redis reebok renault renfe revolut rewe roblox roku
    roomba ryanair sainsburys salesforce samsung santander screwfix sephora sharepoint shein shopee
    shopify siemens siri skoda skype snapchat sncf sonos sony sparkasse spotify starbucks subaru
    swiggy telcel telekom telstra temu terraform tesco tesla ticketmaster tiktok toyota transavia
    trello trenitalia turbotax tylenol uber ubuntu uniqlo upwork usps vauxhall venmo verizon vinted
    vodafone volkswagen volvo vueling wagamama waitrose walgreens walmart wayfair westpac whatsapp
    wikipedia woolworths wordpress xbox xero xfinity xiaomi yamaha youtube zalando zara zelle
    zendesk zillow zomato zumba""")
PLACES = word_set("""
    accra adelaide africa amsterdam asia athens atlanta auckland austin bali bangkok barcelona
    belfast berlin bogota boston brighton brisbane bristol brooklyn brussels cairo calgary cambridge
    cancun cardiff charlotte chelsea chicago copenhagen dallas delhi denver derby detroit dhaka
    dubai dublin edinburgh england europe florence fresno gatwick geneva glasgow hamilton hanoi
    havana heathrow houston istanbul jakarta karachi kingston kyoto lagos leeds lima lincoln lisboa
    lisbon liverpool london lyon madrid manchester manhattan manila marseille melbourne memphis
    miami milan milano montreal moscow mumbai munich nairobi napoli nashville newark omaha orlando
    osaka oslo ottawa oxford paris perth philadelphia phoenix portland porto prague raleigh regina
    reno richmond roma rome salvador santiago santos scotland seattle seoul sevilla stockholm sydney
    tampa tokyo torino toronto tucson tulsa valencia vancouver vegas venice vienna wales warsaw
    wellington york zurich""")
FIGURES = word_set("""
    aristotle bach batman beethoven beyonce caesar chopin churchill cinderella cleopatra confucius
    dante darwin descartes dickens dostoevsky dumbledore edison einstein elmo euclid euler fermat
    fibonacci fourier freud galileo gandalf gandhi gauss godzilla goethe hamlet hemingway hitler
    hogwarts kant kepler lenin macbeth mandela marx michelangelo monet mozart napoleon newton
    nietzsche obama oprah orwell othello picasso pikachu plato putin pythagoras rembrandt rihanna
    santa shakespeare shrek socrates spiderman stalin superman tolkien tolstoy voldemort yoda zelda
    zeus""")

_BRAND_NAMES = """
    ann taylor, ben jerry, bob evans, burt s bees, calvin klein, charles schwab, christian dior,
    dan murphy, david jones, dick s sporting, doc martens, dr martens, dr pepper, dr oetker,
    eddie bauer, edward jones, estee lauder, fannie mae, fisher price, freddie mac, fred meyer,
    fred perry, giorgio armani, goldman sachs, harley davidson, harvey norman, helly hansen,
    herman miller, hugo boss, jack daniel, jack daniels, jimmy choo, jimmy john, john deere,
    john lewis, johns hopkins, johnnie walker, johnson johnson, jp morgan, j p morgan,
    kaiser permanente, kate spade, kenneth cole, le creuset, les paul, liberty mutual,
    louis vuitton, marc jacobs, marks spencer, marks and spencer, mary kay, mercedes benz,
    merrill lynch, michael kors, morgan stanley, mr clean, mr coffee, neiman marcus, papa john,
    papa johns, paul smith, ralph lauren, ray ban, rolls royce, russell hobbs, sam s club,
    sherwin williams, steve madden, ted baker, thomas cook, tim hortons, tom ford, tommy hilfiger,
    tory burch, trader joe, trader joes, victoria s secret, warby parker, wells fargo, wendy s,
    williams sonoma, alfa romeo, aston martin, air jordan, earl grey, bloody mary, roth ira"""
_PLACE_NAMES = """
    abu dhabi, ann arbor, buenos aires, charles de gaulle, costa rica, el paso, el salvador,
    hong kong, kuala lumpur, las vegas, los angeles, machu picchu, monte carlo, new jersey,
    new york, north carolina, o hare, palo alto, puerto rico, rio de janeiro, san antonio,
    san diego, san francisco, san jose, san juan, santa barbara, santa clara, santa cruz,
    santa monica, sao paulo, saudi arabia, south carolina, sri lanka, st louis, st paul, tel aviv"""
_FIGURE_NAMES = """
    abraham lincoln, ada lovelace, adam smith, agatha christie, alan turing, albert camus,
    albert einstein, alexander hamilton, alexander the great, amelia earhart, andy warhol,
    angela merkel, anne boleyn, anne frank, ariana grande, bad bunny, barack obama,
    benjamin franklin, bill clinton, bill gates, billie eilish, bob dylan, bob marley, brad pitt,
    bruce lee, bruce springsteen, bruno mars, carl jung, carl sagan, charles darwin,
    charles dickens, charlie chaplin, charlotte bronte, christopher columbus, christopher nolan,
    claude monet, cristiano ronaldo, david attenborough, david beckham, david bowie, dolly parton,
    donald trump, dr seuss, dua lipa, ed sheeran, edgar allan poe, elon musk, elton john,
    elvis presley, emily bronte, emily dickinson, emmanuel macron, ernest hemingway,
    florence nightingale, frank sinatra, franz kafka, freddie mercury, frida kahlo,
    gabriel garcia marquez, garcia lorca, genghis khan, george eliot, george orwell,
    george washington, gordon ramsay, greta thunberg, harper lee, harriet tubman, harry styles,
    henry ford, henry viii, hillary clinton, isaac asimov, isaac newton, j k rowling, jk rowling,
    jamie oliver, jane austen, jeff bezos, jesus christ, joan of arc, joe biden, john f kennedy,
    john lennon, john locke, julia child, julius caesar, justin bieber, kamala harris, kanye west,
    karl marx, keanu reeves, kendrick lamar, kim kardashian, kobe bryant, lady gaga, lebron james,
    leo tolstoy, leonardo da vinci, leonardo dicaprio, lewis hamilton, lionel messi, louis pasteur,
    louis xiv, mahatma gandhi, malcolm x, marco polo, marcus aurelius, margaret atwood,
    margaret thatcher, marie antoinette, marie curie, marie kondo, marilyn monroe, mark twain,
    mark zuckerberg, martin luther, martin luther king, mary shelley, maya angelou, meryl streep,
    michael jackson, michael jordan, michelle obama, miguel de cervantes, miles davis,
    morgan freeman, muhammad ali, napoleon bonaparte, neil armstrong, nelson mandela, nikola tesla,
    oprah winfrey, oscar wilde, pablo neruda, pablo picasso, paul mccartney, queen elizabeth,
    queen victoria, rafael nadal, richard feynman, roald dahl, robert frost, roger federer,
    ronald reagan, rosa parks, rosalind franklin, salvador dali, serena williams, sigmund freud,
    simone biles, stephen hawking, stephen king, steve jobs, steven spielberg, sylvia plath,
    taylor swift, thomas edison, thomas jefferson, tiger woods, tim cook, tom brady, tom cruise,
    tom hanks, toni morrison, usain bolt, van gogh, victor hugo, vincent van gogh, virginia woolf,
    vladimir putin, walt disney, warren buffett, william shakespeare, winston churchill,
    atticus finch, bilbo baggins, bruce wayne, charlie brown, clark kent, darth vader, doctor who,
    don quixote, donald duck, dr who, elizabeth bennet, harry potter, hermione granger,
    homer simpson, indiana jones, james bond, jane eyre, jay gatsby, lady macbeth, luke skywalker,
    mario kart, mary poppins, mickey mouse, mr bean, mr darcy, oliver twist, peppa pig,
    percy jackson, peter pan, peter parker, robin hood, romeo and juliet, santa claus,
    sherlock holmes, snow white, super mario, tom and jerry, tom sawyer, tony stark,
    winnie the pooh"""

_PHRASES = frozenset(map(normalise, f"{_BRAND_NAMES},{_PLACE_NAMES},{_FIGURE_NAMES}".split(",")))
_BEGINNINGS = beginnings_of(_BRAND_NAMES, _PLACE_NAMES, _FIGURE_NAMES)


def well_known_positions(transcript: Transcript) -> frozenset[int]:
    """Every position inside a well-known name of several words."""
    return frozenset(
        position
        for phrase, start, end in transcript.phrases(_BEGINNINGS, most_words=4, wanted=_PHRASES)
        if end - start > len(phrase)
        for position in range(start, end)
    )
