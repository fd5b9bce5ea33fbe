"""Words that say nothing about what a user came for."""

FILLER = """
a able about actually after afternoon again ago all already also am an and another any anyone
anything are as ask assist assistance at away back be because been before being bit both but by
call came can cannot cant come could couldnt day days dear did didnt do does doesnt doing dont else
even evening ever few find for from get gets getting give go going good got great had has hasnt
have havent having he hello help her here hey hi him his hope hoping how however id if ill im in
into is isnt issue it its ive just keep keeps kind know last let like little look looking lot made
make many may maybe me might mine more morning much must my myself name need needed needs never no
not now of off ok okay on once one only or other our out over please pls possible problem put
question questions quick quite really recently regarding right said say says see seem seems she
should so some someone something soon sorry still sure take tell than thank thanks that thats the
their them then there theres these they thing things think this those though through time to today
too tried try trying two unable up us use using very want wanted wanting wants was wasnt way we well
went were what whats when where which while who why will wish with without wondering wont would yes
yet you your youre
jan january feb february mar march apr april jun june jul july aug august sep sept september oct
october nov november dec december monday tuesday wednesday thursday friday saturday sunday tomorrow
yesterday week next first until since between vs saying
al algo avec bitte bonjour che ciao como con danke das de del dem den der des di die ein eine el en
es est et für gracias grazie hallo hola ich il ist je la las le les los ma mein meine merci meu mi
minha mio mit mon não ne nicht non obrigado olá para pas per por pour que qui se sie um uma un una
und une vous zu
"""
