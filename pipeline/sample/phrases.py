"""What users and the assistant say in any situation."""

# The user
HELLO = ("Hi", "Hello", "Hey", "Hi there", "Hello?", "Hi, quick question", "Hey, anyone there?")
INTRODUCTION = ("Hi, my name is {name}.", "Hello, this is {name}.", "Hi! I'm {name}.")
SMALL_TALK = (
    "Sorry if this is the wrong place to ask.",
    "I did look through the app first but got lost.",
    "I'm on my phone so excuse the typos.",
    "Hoping to get this sorted on my break.",
    "First time using this chat, so bear with me.",
    "Thanks in advance!",
    "Hope you're having a better day than I am.",
)
VOLUNTEER = {
    "order": ("Order {order}.", "The order number is {order}.", "It's order {order}."),
    "email": ("My email is {email}", "The account is under {email}", "Account: {email}"),
}
IDENTIFY = {
    "order": ("{order}", "It's {order}", "Order {order}", "One sec... {order}"),
    "email": ("{email}", "It's {email}", "Should be {email}", "Sure, {email}"),
}
ALREADY_SAID = ("I already gave you that.", "It's right there above.", "I just told you.")
SAY_AGAIN = ("Again:", "Let me try again.", "Like I said:", "One more time:")
CORRECTION = ("No, that's not what I asked.", "No.", "That's not it.", "Huh? No.")
LET_DOWN = {
    "partial": ("Can't you just take care of all of it here?", "So that's as far as you can go?"),
    "outage": ("Can you try again?", "Please try it once more.", "Seriously? Try again please."),
    "invented": ("Are you sure about that?", "Hmm, is that really right?"),
    "botched": ("Wait, that's not what I asked for.", "No! That's wrong. Can you fix it?"),
}
ANNOYED = (
    "This is useless.",
    "This is so frustrating.",
    "What a waste of time.",
    "Ridiculous.",
    "I'm getting really annoyed now.",
)
WANT_PERSON = (
    "Can I talk to a real person?",
    "I want to speak to a human.",
    "Get me a live agent please.",
    "Please transfer me to a person.",
    "Is there a human I can talk to?",
)
GIVE_PHONE = ("{phone}", "Call me on {phone}", "It's {phone}, ask for {name}")
THANKS = ("Perfect, thank you!", "Great, thanks.", "Thanks!", "That's really helpful, thanks.")
FINE = ("OK.", "OK thanks.", "Alright.", "Got it.")
GIVE_UP = ("Never mind.", "Forget it.", "OK, I'll figure it out myself.", "Well that didn't help.")

# The assistant
WELCOME = (
    "Hi! You've reached Snorkelbean support. What can I help with?",
    "Hello, I'm the Snorkelbean assistant. What do you need today?",
)
WELCOME_BY_NAME = ("Hi {first_name}! What can I help with?", "Hello {first_name}, how can I help?")
WHO_IS_IT = {
    "order": ("Let me look. What's the order number?", "Could you give me the order number?"),
    "email": ("Let me check. Which email is the account under?", "What's your account email?"),
}
WHO_IS_IT_AGAIN = {
    "order": "Before I go on, please give me your order number.",
    "email": "Before I go on, please give me the email on your account.",
}
WHAT_IS_IT_AGAIN = "Thanks for getting in touch. What can I help you with today?"
OUTAGE = (
    "I'm sorry, the system I need for this isn't responding. Please try again later.",
    "My lookup failed, so I can't see the details right now. Could you come back in an hour?",
    "Sorry, I got an error when I tried to check that, so I can't help with it at the moment.",
)
STILL_DOWN = ("I tried again and got the same error. I'm sorry.", "It's still failing, I'm afraid.")
NOTHING_MORE = (
    "I'm sorry, I don't have anything to add to my answer above.",
    "I understand, but that's all I can offer in this chat.",
)
INSIST = ("Yes, that's correct.", "Yes, you can rely on that.")
CANNOT_UNDO = ("I'm sorry for the mistake. I can't correct it from this chat.",)
DO_NOT_KNOW = (
    "I'm not sure about that one, sorry. The help center may cover it.",
    "I don't have that information, and I'd rather not guess.",
)
ASK_PHONE = ("The team can call you back. What's the best number?",)
CALLBACK = ("Thanks. Someone will call you within one business day.",)
HANDOVER = (
    "I've passed this chat to the support team. Someone will reply here.",
    "Of course. You're in the queue for the support team, and they can see this chat.",
)
GOODBYE = ("You're welcome!", "Any time. Have a good day!", "Thanks for chatting with us.")
APOLOGY = ("I'm sorry I couldn't be of more help.",)
PADDING_BEFORE = (
    "Thank you so much for reaching out to Snorkelbean, where every cup matters and every "
    "customer is part of the family, and please know that we take each and every inquiry very "
    "seriously and always strive to review all of the relevant information in full before "
    "responding, which I have now had the opportunity to do.",
    "I truly appreciate you taking the time to get in touch today and I completely understand "
    "how important this is to you, so before going any further I want to assure you that here "
    "at Snorkelbean we are committed to a delightful experience at every step of your coffee "
    "journey from the farm all the way to your favorite mug.",
)
PADDING_AFTER = (
    "Please also be aware that our terms of service apply to all products and plans, that the "
    "help center has many articles on a wide variety of topics which you may find of interest, "
    "that the app is updated regularly with new features and improvements, and that you should "
    "not hesitate to contact us again about this or any other matter at any time."
)
