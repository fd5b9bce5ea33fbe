"""The usual names of a conversation table's columns, the likeliest first."""

from pipeline.ingest.tables.cells import column_name


def spellings(names: str) -> tuple[str, ...]:
    return tuple(map(column_name, names.split()))


CONVERSATION_IDS = spellings("""
    conversation_id conv_id convo_id chat_id thread_id session_id dialog_id dialogue_id
    chat_session_id conversation_uuid conversation_key conversation_number interaction_id ticket_id
    case_id transcript_id ticket_number case_number conversation chat thread session dialog
    dialogue ticket""")

USUAL_COLUMNS = {
    "id": (*CONVERSATION_IDS, *spellings("id uuid")),
    "sender": spellings("""
        role sender_type author_type speaker_type sender_role author_role speaker_role message_role
        actor_type participant_type participant_role from_type sender speaker author from actor
        participant party who sent_by message_from direction user_type message_type type source
        sender_name author_name speaker_name name user"""),
    "text": spellings("""
        text content message body message_text message_content message_body utterance msg msg_text
        chat_message plain_body text_content comment"""),
    "transcript": spellings("""
        transcript messages chat_transcript conversation_transcript full_transcript conversation
        conversations conversation_text chat_log chat dialog dialogue turns text content body"""),
    "question": spellings("""
        question user_message user_input user_query user_question user_prompt user_text
        user_utterance customer_message customer_question prompt query input request user customer
        human instruction message"""),
    "answer": spellings("""
        answer assistant_message assistant_response assistant_reply assistant_text bot_response
        bot_message bot_reply bot_answer bot_text ai_response ai_message ai_answer agent_response
        agent_reply agent_message model_response llm_response response reply completion output
        assistant bot ai"""),
    "at": spellings("""
        at sent_at message_time message_timestamp message_created_at timestamp created_at datetime
        ts sent sent_time time_sent created created_on created_time creation_time created_date
        date_created event_time event_timestamp received_at posted_at inserted_at logged_at
        time"""),
    "started_at": spellings("""
        started_at conversation_started_at conversation_created_at conversation_start chat_start
        chat_start_time session_start start_time started start start_date opened_at"""),
    "date": spellings("date message_date sent_date chat_date conversation_date day"),
    "sequence": spellings("""
        sequence seq sequence_number sequence_no message_no message_number message_num
        message_index message_order msg_no msg_index turn turn_no turn_number turn_index turn_idx
        turn_id position ordinal"""),
    "user_id": spellings("""
        user_id customer_id visitor_id end_user_id contact_id client_id requester_id member_id uid
        user customer visitor"""),
    "agent": spellings("bot_name assistant_name bot assistant chatbot agent agent_name bot_id"),
    "model": spellings("model model_name model_id llm llm_model model_version"),
    "task_id": spellings("task_id task"),
    "system": spellings("system_prompt system_message"),
    "tool_name": spellings("tool_name function_name tool"),
    "tool_call_id": spellings("tool_call_id"),
}

OUTCOMES = frozenset(
    spellings("""
    csat csat_score csat_rating nps nps_score ces ces_score rating user_rating customer_rating
    star_rating stars satisfaction satisfaction_score satisfaction_rating customer_satisfaction
    feedback feedback_score user_feedback thumbs thumbs_up thumbs_down helpful resolved is_resolved
    solved escalated is_escalated handoff handed_off transferred deflected contained abandoned
    converted purchased reopened success""")
)

# These describe one row, and so are no tags of its conversation.
ROW_IDS = spellings("message_id msg_id event_id row_id id")
ROW_DETAILS = frozenset(
    (*ROW_IDS, *spellings("sender_id author_id sender_name author_name speaker_name updated_at"))
)

# A column that marks its row as an internal note → the values that do so.
YES, NO = spellings("true t yes y 1"), spellings("false f no n 0")
_NOTES = spellings("note internal private internal_note private_note whisper")
NOTE_MARKS = {
    **dict.fromkeys(spellings("private is_private internal is_internal is_note"), YES),
    **dict.fromkeys(spellings("public is_public"), NO),
    **dict.fromkeys(spellings("message_type part_type visibility type"), _NOTES),
}

BOT_FLAGS = spellings("is_bot from_bot is_assistant is_ai from_ai_agent")
_USER_FLAGS = spellings("is_user from_user is_customer from_customer inbound")
# A yes-or-no column in place of a sender → the role of each value.
SENDER_FLAGS = {
    **{name: dict.fromkeys(YES, "assistant") | dict.fromkeys(NO, "user") for name in BOT_FLAGS},
    **{name: dict.fromkeys(YES, "user") | dict.fromkeys(NO, "assistant") for name in _USER_FLAGS},
}
