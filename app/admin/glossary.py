"""A line of help for each term of art. A template lists those that it uses in `terms`."""

GLOSSARY = {
    # Words and sounds
    "Item": "One non-word, with its transcription and any further columns, its attributes.",
    "Transcription": "An item's sounds, in IPA or ARPABET. The models read this, not the spelling.",
    "ARPABET": "English sounds in capital letters, as in B L IH1 K. A vowel's digit is its stress.",
    "ARPABET's sounds": "IY as in beat, IH bit, EY bait, EH bet, AE bat, AA hot, AO bought, "
    "OW boat, UH book, UW boot, AH but, ER bird, AY bite, AW bout, OY boy; TH thin, DH this, "
    "SH ship, ZH vision, CH chip, JH jam, NG sing, HH hat, Y yes. Stress is 1 for main, 2 for "
    "secondary and 0 for none.",
    "Segment": "One consonant or vowel.",
    "Onset": "The consonants before a vowel: bl in blick.",
    "Coda": "The consonants that end a syllable: ck in blick.",
    "Tail": "All that follows an item's first onset: ick in blick.",
    "Sonority rise": "How much more vowel-like an onset's second consonant is than its first. "
    "It rises in bl and falls in lb.",
    "Attestedness": "Whether an onset begins many words of the language (attested), very few "
    "(marginal) or none (unattested).",
    "Neighbour": "A real word that differs from the item by one segment added, removed or changed.",
    "Embedded word": "A real word inside an item, which may make it seem familiar.",
    "Lexicon": "The list of real words from which the models learn.",
    "Feature chart": "A table that describes each segment by features, such as +voice, so that a "
    "model can treat similar sounds alike.",
    "Orthography": "Rules that turn a language's spellings into segments.",
    "Tier": "A word with only some of its segments kept, such as its vowels, which then stand "
    "next to each other.",
    # Design and recruiting
    "Trial": "One question to one participant.",
    "Block": "A part of a study with one task.",
    "Group": "Participants who get the same version of the study. Each person is in one.",
    "List": "A fixed sequence of trials. Each participant gets one, and the lists together use "
    "the items evenly.",
    "Likert scale": "A rating in whole numbers, such as 1 to 6.",
    "Latin square": "Each list has one version of every item, and each version is in equally "
    "many lists.",
    "Wug test": "People inflect a made-up word: one wug, two …",
    "Artificial grammar": "People meet words with an invented pattern, and are then tested on it.",
    "Magnitude estimation": "People rate each word as a multiple of one reference word.",
    "Counterbalanced": "The order differs between people, so that no block gains by coming first.",
    "Seed": "The number from which random choices are made. The same seed gives the same choices.",
    "Filler": "A trial that hides what the study is about, and is not scored.",
    "Attention check": "A trial with a known right answer, which shows who is not reading.",
    "Counted": "Someone who finished, passed the study's rules and filled a place. Their answers "
    "are analysed.",
    "Surplus": "Someone who finished after their list was full. They are kept and paid, but not "
    "analysed unless you ask.",
    "Pilot": "A small trial run, whose answers are kept apart from the study's.",
    "Screened out": "Turned away before the task, because of an answer to a background question.",
    "Excluded": "Someone who is paid, but left out of the analysis by a rule or by you.",
    "Completion code": "What a participant takes back to the recruiter, to show how they ended.",
    "Exit": "The code or address that a participant gets for one ending, such as finishing.",
    "API token": "A secret from your account at Prolific, with which this server acts for you.",
    "Power": "The chance that the study finds the effect, if it is really there. 0.80 is a "
    "usual aim.",
    "Registering": "Filing your plan with a registry before you collect, to show that the "
    "analysis was not chosen to suit the data.",
    # Scores
    "Score": "How acceptable an item is, computed from everyone's answers to it.",
    "95% interval": "The range of values that these data leave plausible.",
    "SD": "The standard deviation: how far values typically lie from their mean.",
    "z-score": "A value's distance from the mean, in SDs. A rating is measured against its "
    "giver's own ratings.",
    "Proportion won": "The share of its pairs in which an item was chosen.",
    "Bradley-Terry strength": "An item's success in pairs, allowing for the strength of its "
    "rivals.",
    "Reliability": "How well two random halves of the participants agree, corrected to the whole "
    "sample: 0 is not at all, and 1 perfectly.",
    "Noise ceiling": "The correlation that a perfect model could expect, given how much people "
    "disagree: the square root of the reliability.",
    # Regressions
    "Regression": "An estimate of how the answers change with one or more predictors.",
    "Predictor": "Something that may affect the answers, such as a column of the items.",
    "Factor": "A predictor whose values, its levels, are categories.",
    "Interaction": "One predictor's effect depends on another. It is written a * b.",
    "Random effects": "They let participants and items differ, in their level (intercept) or in "
    "an effect (slope), so that the result holds for others like them.",
    "Estimate": "How much the answer changes with the term. For choices and ordered scales it is "
    "in log odds.",
    "Log odds": "Also called logits: a scale for shares, on which 0 is 50%, 1 is 73% and 2 is 88%.",
    "SE": "The standard error: how much an estimate would vary if the study were run again.",
    "t, z": "The estimate divided by its SE. With t come its degrees of freedom, df.",
    "F, χ²": "Like t and z, for several estimates at once. Larger is stronger evidence.",
    "p": "How often a result this far from 0 would arise if there were no effect.",
    "Tukey": "A correction that raises p to allow for comparing every pair of means.",
    "Singular": "Some random effect is estimated at its limit, such as an SD of 0.",
    "Residual": "What is left of an answer after the regression's prediction is taken away.",
    "Log likelihood": "How well a regression fits the answers. Higher is better.",
    "AIC, BIC": "The misfit plus a penalty for each parameter. Lower is better.",
    "β": "The change in the score, in SDs, for one SD of a model's prediction.",
    "R²": "The share of the scores' variance that is explained. Adjusted, it allows for the "
    "number of models.",
    "Variance inflation": "Above about 5, a model is too like the others for its β to be trusted.",
    # Models
    "Phonotactic model": "It learns from a lexicon which sequences of sounds are likely, and "
    "gives each item a prediction. Higher always means better-formed.",
    "Family": "The models that share one method, and differ in their settings.",
    "Syllabified": "A syllabified model (:syl) tells codas from onsets; an unsyllabified one "
    "(:unsyl) does not.",
    "Correlation": "It is 1 if a model's predictions follow the scores perfectly, and 0 if they "
    "are unrelated. Pearson's r takes the numbers as they are, and Spearman's ρ only their order.",
    "Constraint": "A sequence that a grammar penalises: *#[+nasal] is “no nasal at the start of "
    "a word”.",
    "Weight": "The penalty for each violation of a constraint.",
    "Observed over expected": "How often a sequence occurs, divided by how often it would by "
    "chance. Below 1, the language avoids it.",
    # Publishing
    "Codebook": "A description of every column in the data files.",
    "Psych-DS": "A standard way to lay out and describe a data set, so that others can reuse it.",
}
