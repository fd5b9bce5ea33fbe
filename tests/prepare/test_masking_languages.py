"""Languages that are not supported: their words stay, and personal values still go."""

import pytest

from pipeline.model.conversation import Conversation
from pipeline.model.key import Key
from pipeline.prepare.privacy.mask import mask_conversation

# One chat a line, with nothing personal in it. Model-written.
CHATS = """
Где мой заказ? Он не пришёл вовремя. | Спасибо | Хорошо. Верните деньги, пожалуйста | Да
Де моє замовлення? Воно досі не прийшло. | Вибачте за затримку. Перевіряю. | Дякую
Πού είναι η παραγγελία; Δεν έφτασε ακόμα. | Καλημέρα σας, θα το ελέγξω αμέσως. | Ευχαριστώ
Siparişim nerede? Henüz gelmedi | Şifremi unuttum | siparisim gelmedi | Kargom kayboldu
Var är min beställning | Kan ni skicka en ny faktura? Den gamla var fel. | Glömt lösenord
Hvor er pakken min? Den har ikke kommet ennå. | Takk | Kan dere sende en ny?
Hvor er min ordre? Jeg har ventet i tre uger. | Mange tak
Missä tilaukseni on? Paketti ei ole saapunut. | Salasana unohtui
Waar is mijn bestelling? Hij is nog niet geleverd. | Bestelling annuleren
Gdzie jest moje zamówienie? Nie dotarło na czas
Kde je moje objednávka? Zboží stále nedorazilo. | Děkuji | Chci vrátit peníze
Unde este comanda mea? Nu a ajuns încă. | Mulțumesc | Vreau banii inapoi
Hol van a rendelésem? Még nem érkezett meg. | Köszönöm | Elfelejtettem a jelszavam
Gdje je moja narudžba? Čekam već dva tjedna, ali ništa. | Hvala
Di mana pesanan saya? Barangnya belum sampai. | Ada promo hari ini? | Paket rusak
Đơn hàng của tôi ở đâu? Tôi chưa nhận được. | Cảm ơn
Nasaan na ang order ko? Hindi pa dumarating. | Salamat po
Agizo langu liko wapi? Bado halijafika. | Samahani, nitaangalia sasa hivi. | Asante sana
mera order kahan hai abhi tak nahi aaya | Paisa wapas karo
मेरा ऑर्डर कहाँ है? अभी तक नहीं आया। | क्षमा करें, मैं अभी देखता हूँ। | धन्यवाद
أين طلبي؟ لم يصل حتى الآن. | مرحباً، سأتحقق من ذلك فوراً. | شكرا
איפה ההזמנה שלי? היא עדיין לא הגיעה. | שלום, אני בודק עכשיו. | תודה
我的订单在哪里？已经等了3天了。 | 您好，我马上为您查询。预计2天内送达。 | 谢谢 | 我的iPhone15坏了
注文はどこですか？まだ届いていません。 | 申し訳ございません。3日以内にお届けします。 | ありがとう
제 주문은 어디에 있나요? 3일째 도착하지 않았어요. | 안녕하세요, 바로 확인하겠습니다. | 감사합니다
คำสั่งซื้อของฉันอยู่ที่ไหน ยังไม่ได้รับเลย | สวัสดีค่ะ จะตรวจสอบให้ทันที | ขอบคุณ
სად არის ჩემი შეკვეთა? ჯერ არ მოსულა. | მადლობა
Որտե՞ղ է իմ պատվերը։ Դեռ չի հասել։ | Շնորհակալություն
Kur yra mano užsakymas? Siunta dar neatvyko. | Atsiprašome, tuoj patikrinsiu. | Ačiū
On és la meva comanda? Encara no ha arribat. | Ho sento, ara mateix ho comprovo.
"""


def masked(*texts):
    roles = ["user", "assistant"] * len(texts)
    messages = [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]
    result, _ = mask_conversation(Conversation(messages=messages), Key(b"a key for tests"), {})
    return [message["content"] for message in result.messages]


@pytest.mark.parametrize("line", CHATS.strip().splitlines())
def test_ordinary_text_stays_whole_alone_at_length_and_within_an_english_chat(line):
    chat = line.split(" | ")
    english = ["Hi, where is my parcel?", "Let me check that for you."]
    for texts in (chat, chat[:1], [chat[0].lower()], [". ".join(chat * 9)], english + chat):
        assert masked(*texts) == texts


@pytest.mark.parametrize(
    "text",
    [
        "Спасибо",
        "Teşekkürler",
        "Kargom kayboldu",
        "我的iPhone15坏了",
        "Sorry, my English is bad. Посылка не пришла, что делать?",
        "the page says Ödeme başarısız and then closes",
        "Sir refund kab milega please check the status",
    ],
)
def test_short_and_mixed_messages_stay_whole(text):
    assert masked(text) == [text]


@pytest.mark.parametrize(
    ("template", "value", "kind"),
    [
        ("Меня зовут {}, где мой заказ?", "Жанболат Серикбаев", "PERSON"),
        ("{} сказал, что можно.", "Сергей", "PERSON"),
        ("Dün {} ile görüştüm ama çözülmedi", "Mehmet Kaya", "PERSON"),
        ("Mijn naam is {} en ik wacht nog", "Sjoerd van der Plas", "PERSON"),
        ("Jag pratade med {} igår", "Anna", "PERSON"),
        ("mera naam {} hai", "rahul sharma", "PERSON"),
        ("Dr {} ile randevum var, lütfen iptal edin", "Öztürkoğlu", "PERSON"),
        ("اسمي {} وطلبي لم يصل", "أحمد", "PERSON"),
        ("Please tell {} that I called", "Жанболат", "PERSON"),
        ("Siparişim gelmedi. I spoke to {} about it yesterday", "Ngozika", "PERSON"),
        ('{{"name": "{}", "status": "не доставлен"}}', "Жанболат Серикбаев", "PERSON"),
        ("Η κάρτα μου είναι {}", "4111 1111 1111 1111", "CARD"),
        ("Siparişim {} gelmedi", "AB-99120", "NUMBER"),
        ("我的邮箱是{}请回复", "wang@example.com", "EMAIL"),
        ("订单号是{}，还没到", "48213377", "NUMBER"),
    ],
)
def test_only_the_personal_value_is_masked(template, value, kind):
    assert masked(template.format(value)) == [template.format(f"[{kind}_1]")]


def test_the_answer_to_a_question_is_masked_in_any_script():
    assert masked("Где мой заказ?", "What's your name?", "жанболат")[2] == "[PERSON_1]"
