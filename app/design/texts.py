"""Every word that a participant sees. Each has a default, and can be replaced.

The defaults here are English. A new one needs an entry in each catalogue of `locales/`.
"""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from wordlikeness.design.translations import list_translations, translate

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Markdown = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=30_000)]


def _text(default: str, where: str) -> Any:
    return Field(default=default, description=where)


class Texts(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    consent: Markdown = _text(
        "You are invited to judge some made-up words for a study of language. Taking part is "
        "voluntary, and you may stop or withdraw at any time.\n\n"
        "We keep your answers, how long they took, and what you tell us about your languages. "
        "They may be published in a form that does not identify you.",
        "The consent page",
    )
    instructions: Markdown = _text(
        "You will meet some made-up words. Say each one to yourself, and go by your first "
        "impression. There are no right or wrong answers.",
        "The instructions page",
    )
    debriefing: Markdown = _text(
        "Your judgements help us to learn which sequences of sounds feel natural to speakers, "
        "and why.",
        "The last page, after the task",
    )
    question: Phrase = _text("How good a word would this be?", "The question asked on each trial")

    agree: Phrase = _text("I agree to take part", "Consent button")
    decline: Phrase = _text("I do not agree", "Button to decline")
    resume: Phrase = _text("Continue where I left off", "Link for someone who has begun")
    start_afresh: Phrase = _text("I am someone else", "Link for the next person on a shared device")
    next_participant: Phrase = _text("Next participant", "Button on a shared computer's last page")
    ended_here: Phrase = _text(
        "Someone has taken part on this browser. If it was you, your personal link shows your "
        "last page again.",
        "At the study's link, after someone has finished on the same browser",
    )
    agreed_before: Phrase = _text(
        "You agreed to take part earlier, so we hold a record of you. To take that back, withdraw "
        "through your personal link.",
        "When someone declines who has agreed in another tab",
    )
    keep_link: Phrase = _text(
        "Keep this personal link, and keep it to yourself. It is your only way to withdraw later. "
        "On a shared computer, use a private window or clear the history.",
        "Over the personal link, at the foot of each page",
    )
    background_heading: Phrase = _text("Your languages", "Heading over the background questions")
    optional: Phrase = _text("(optional)", "Mark on a question that may be left empty")
    after_heading: Phrase = _text("A few last questions", "Heading over questions after the task")
    number_needed: Phrase = _text("Please enter a number.", "Error beside a field for a number")
    required: Phrase = _text("Please answer this question.", "Error beside an empty question")
    next: Phrase = _text("Continue", "Button to go on")
    instructions_heading: Phrase = _text("Instructions", "Heading over the instructions")
    start: Phrase = _text("Start", "Button after the instructions")
    practice_heading: Phrase = _text("Practice", "Heading over the practice trials")
    task_heading: Phrase = _text("Main task", "Heading over the main trials")
    practice_over: Phrase = _text(
        "That was the practice. The main task begins now.", "Between the practice and the task"
    )
    progress: Phrase = _text("{number} of {total}", "Position in the task")
    keys: Phrase = _text("You can also answer with the keys {keys}.", "Hint under a single trial")
    yes: Phrase = _text("Yes", "Button in a yes-or-no task")
    no: Phrase = _text("No", "The other button in a yes-or-no task")
    your_answer: Phrase = _text("Your answer", "Label of the field for a typed answer or a number")
    finish: Phrase = _text("Finish", "Button after the last trial")
    slider_first: Phrase = _text("Choose a place on the line.", "Hint under an untouched slider")
    letters: Phrase = _text("Letters to add", "Name of the row of letters under a typed answer")
    right: Phrase = _text("Correct.", "Feedback after a right answer")
    wrong: Phrase = _text("Not correct. The answer is: {answer}", "Feedback after a wrong answer")
    too_slow: Phrase = _text("Too slow.", "After a missed deadline")
    ready: Phrase = _text("Go on when you are ready.", "Before trials that run by themselves")
    rest: Phrase = _text("Take a short break if you like.", "At a break")
    picture: Phrase = _text("Picture", "What a screen reader calls a trial's picture")
    picture_failed: Phrase = _text(
        "The picture could not be loaded. Check your connection and try again.",
        "When a picture fails",
    )
    skip_picture: Phrase = _text("Go on without this picture", "Button after a picture has failed")
    script_required: Phrase = _text(
        "This study needs JavaScript. Please turn it on and reload the page.",
        "In a study that requires JavaScript, when it is off",
    )

    saving: Phrase = _text("Saving…", "While an answer is on its way")
    saved: Phrase = _text("Your answers are saved.", "When every answer has arrived")
    delayed: Phrase = _text(
        "Saving is delayed. Your answers are kept on this page and will be sent again. "
        "Please leave it open.",
        "When the server cannot be reached",
    )
    not_saved: Phrase = _text(
        "An answer that you just gave was not saved: that question was answered elsewhere, or the "
        "study has moved on.",
        "When an answer comes too late",
    )
    unanswered: Phrase = _text("Please answer the marked questions.", "When Finish comes too soon")
    refused: Phrase = _text("That answer could not be accepted.", "When an answer is invalid")
    unavailable: Phrase = _text(
        "The server is busy, and this step has not been saved yet. Please try again in a moment.",
        "When a page cannot be saved or shown",
    )
    waiting: Phrase = _text(
        "Many people are starting at once. Please keep this page open: it will go on by itself.",
        "When a newcomer has to wait",
    )
    try_again: Phrase = _text("Try again", "Button after an error")

    sound_heading: Phrase = _text("Sound check", "Heading over the sound check")
    sound_question: Phrase = _text("Play the sound. How many beeps do you hear?", "The sound check")
    headphones_question: Phrase = _text(
        "Put on headphones and play the three tones. Which one is the softest?",
        "The headphone check",
    )
    headphones_wrong: Phrase = _text(
        "Too many answers were wrong. Check that you are wearing headphones, and try once more.",
        "After a failed headphone check",
    )
    sound_wrong: Phrase = _text(
        "That was not right. Check your sound and listen once more.", "After a wrong sound check"
    )
    script_needed: Phrase = _text(
        "This study plays sound, so it needs JavaScript. Please turn it on and reload the page.",
        "In an audio study, when JavaScript is off",
    )
    play: Phrase = _text("Play", "Button that plays a recording")
    loading: Phrase = _text("Loading…", "That button, while the recording is on its way")
    playing: Phrase = _text("Playing…", "That button, while the recording plays")
    plays_left: Phrase = _text("Plays left: {number}", "Beside that button")
    used_up: Phrase = _text("No plays left", "Beside that button, after the last play")
    first: Phrase = _text("First word", "Name of the first recording of a pair")
    second: Phrase = _text("Second word", "Name of the second recording of a pair")
    listen_first: Phrase = _text("Listen to the end, then answer.", "Hint under a recording")
    play_failed: Phrase = _text(
        "The recording could not be played. Check your connection and try again.",
        "When a recording fails",
    )
    skip: Phrase = _text("Go on without this recording", "Button after a recording has failed")
    skipped: Phrase = _text("You need not answer this one.", "After pressing that button")
    no_sound: Phrase = _text("I cannot play sound here", "Button after the sound check has failed")
    play_first: Phrase = _text("Press Play first.", "When an answer comes before the sound")

    done_heading: Phrase = _text("Thank you", "Heading of the last page")
    code: Phrase = _text("Your completion code is", "Before the completion code")
    exit_code: Phrase = _text(
        "Your code for the recruiting site is", "Before the code of any other ending"
    )
    credit: Phrase = _text(
        "Your credit is on its way. You need do nothing more to receive it.",
        "On the last page, when this server asks SONA for the credit",
    )
    leave: Phrase = _text("Return to the recruiting site", "Link to the recruiter")
    declined: Phrase = _text(
        "You chose not to take part. Nothing about you has been kept.", "After declining"
    )
    screened_out: Phrase = _text(
        "This study needs people with a different background. Thank you for your interest.",
        "After being screened out",
    )
    sound_failed: Phrase = _text(
        "This study needs working sound. Thank you for your interest.",
        "After failing the sound check",
    )
    full: Phrase = _text("This study has all the participants it needs.", "When the study is full")
    busy: Phrase = _text(
        "Every place is taken at the moment. Please try again in a few minutes.",
        "When every list is in use",
    )
    closed: Phrase = _text("This study is not taking participants now.", "When it is not open")
    id_missing: Phrase = _text(
        "Please open this study from the site that recruited you.",
        "When a link lacks the recruiter's ID",
    )

    withdraw: Phrase = _text("Withdraw from the study", "Link and button to withdraw")
    withdraw_warning: Phrase = _text(
        "If you withdraw, none of your answers will be used. This cannot be undone.",
        "Before withdrawing",
    )
    link_needed: Phrase = _text(
        "Withdrawing needs the personal link that you were first given.",
        "When someone tries to withdraw through another link",
    )
    stay: Phrase = _text("Stay in the study", "Link back from the withdrawal page")
    withdrawn: Phrase = _text(
        "You have withdrawn. None of your answers will be used.", "After withdrawing"
    )
    erased: Phrase = _text(
        "Your answers have been erased. None of them will be used.",
        "To someone who comes back after being erased",
    )


ENGLISH_TEXTS: dict[str, str] = Texts().model_dump()

# These are no study's texts, since they show where there may be no study.
NO_STUDY = "There is no study at this address. Please check the link."
UNKNOWN_LINK = "This personal link is not known here. Please check that it is complete."
ERROR_HEADING = "This page cannot be shown"
ERROR_ADVICE = "Please check the link, or go back and try again."
PAGE_ERRORS = (NO_STUDY, UNKNOWN_LINK, ERROR_HEADING, ERROR_ADVICE)


def list_default_texts(language: str) -> dict[str, str]:
    return {name: translate(english, language) for name, english in ENGLISH_TEXTS.items()}


def is_default(name: str, text: str) -> bool:
    """Whether a text is the default of any language, however it is spaced."""
    return any(text.split() == each.split() for each in list_translations(ENGLISH_TEXTS[name]))
