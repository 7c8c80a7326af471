"""Spelling that a table cannot describe, read by eSpeak NG."""

import ctypes
import threading
import unicodedata
from collections.abc import Mapping
from functools import cache, cached_property

from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.languages.extra import import_extra
from wordlikeness.models.phonology.languages.rules import is_vowel
from wordlikeness.models.phonology.lexicon import MAX_WORD_LENGTH, Word
from wordlikeness.models.phonology.orthography import Orthography, Unreadable
from wordlikeness.models.phonology.vowels import ARPABET_VOWELS

# From speak_lib.h.
_NO_SOUND, _DO_NOT_EXIT, _UTF_8 = 2, 0x8000, 1
_IPA_WITH_UNDERSCORES = 2 | ord("_") << 8

Sound = tuple[str, str]  # a stress mark or nothing, and a phoneme


class _Engine:
    """The library has one voice at a time, and no thread safety."""

    def __init__(self) -> None:
        loader = import_extra("espeakng_loader")
        self._library = ctypes.CDLL(loader.get_library_path())
        self._library.espeak_TextToPhonemes.restype = ctypes.c_char_p
        self._library.espeak_Info.restype = ctypes.c_char_p
        folder = loader.get_data_path()
        if self._library.espeak_Initialize(_NO_SOUND, 0, folder.encode(), _DO_NOT_EXIT) <= 0:
            raise UserError(f"eSpeak NG cannot read its data in {folder}. Is the path too long?")
        self.version: str = self._library.espeak_Info(None).decode()
        self._voice = ""

    def read(self, voice: str, text: str) -> str:
        if voice != self._voice and self._library.espeak_SetVoiceByName(voice.encode()):
            raise UserError(f"eSpeak NG {self.version} has no voice {voice}.")
        self._voice = voice
        pointer = ctypes.byref(ctypes.c_char_p(text.encode()))
        phonemes: bytes = self._library.espeak_TextToPhonemes(
            pointer, _UTF_8, _IPA_WITH_UNDERSCORES
        )
        return phonemes.decode()


_load_engine = cache(_Engine)
_lock = threading.Lock()


def read_aloud(voice: str, text: str) -> str:
    with _lock:
        return _load_engine().read(voice, text)


def espeak_version() -> str:
    with _lock:
        return _load_engine().version


class EspeakOrthography(Orthography):
    """`letters` is the alphabet with typical values. `sounds` renames eSpeak's phonemes."""

    def __init__(
        self, letters: Mapping[str, Word], voice: str, sounds: Mapping[str, Word], stress: bool
    ) -> None:
        super().__init__(letters, f"eSpeak NG {espeak_version()} (voice {voice})")
        self._voice, self._sounds, self._stress = voice, sounds, stress

    @cached_property
    def segments(self) -> frozenset[str]:
        return frozenset()  # only a lexicon shows what eSpeak writes

    @cached_property
    def possible_sounds(self) -> dict[str, frozenset[str]]:
        return dict.fromkeys(self.letters, frozenset())

    def _convert(self, spelling: str) -> Word:
        self._look_up(spelling)  # refuses letters outside the alphabet
        if len(spelling) > MAX_WORD_LENGTH:
            raise Unreadable(f"“{spelling[:60]}” has more than {MAX_WORD_LENGTH} letters.")
        word = []
        for stress, phoneme in self._read(unicodedata.normalize("NFC", spelling.strip().lower())):
            for segment in self._sounds.get(phoneme, (phoneme,)):
                word.append(self._with_stress(segment, stress))
                stress = ""
        return tuple(word)

    def _with_stress(self, segment: str, stress: str) -> str:
        if segment in ARPABET_VOWELS:
            return segment + {"ˈ": "1", "ˌ": "2", "": "0"}[stress]
        return f"ˈ{segment}" if self._stress and stress == "ˈ" else segment

    def _read(self, text: str) -> list[Sound]:
        """eSpeak names the letters of an onset that it finds unpronounceable: bnick is "B nick".

        Such onsets are what non-words are made for, so their first letter is read by the table.
        """
        sounds = self._ask(text)
        typical = self._look_up(text)
        if typical[1:] and not any(map(is_vowel, typical[:2])) and text[0] != "y":
            name = [phoneme for _, phoneme in self._ask(text[0])]
            if [phoneme for _, phoneme in sounds[: len(name)]] == name:
                first = max(filter(text.startswith, self.letters), key=len)
                rest = self._read(text[len(first) :]) if text != first else []
                return [("", phoneme) for phoneme in self.letters[first]] + rest
        elif len(typical) == 1 and not is_vowel(typical[0]) and text != "y":
            return [("", typical[0])]
        return sounds

    def _ask(self, text: str) -> list[Sound]:
        answer = read_aloud(self._voice, text)
        if "(" in answer or "?" in answer:
            raise Unreadable(
                f"eSpeak NG takes “{text}” for a foreign word, or cannot write it in IPA. "
                "Give it a transcription."
            )
        parts = answer.replace("-", "").replace("_", " ").split()
        return [(part[0] if part[0] in "ˈˌ" else "", part.lstrip("ˈˌ")) for part in parts]
