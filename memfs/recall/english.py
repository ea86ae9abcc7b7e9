"""What a stemmer does not know about English."""

_STOP_WORDS = """
    a about after again all also am an and any are arent as at be because been before being between both but
    by can cannot cant could couldnt d did didnt do does doesnt doing dont during each either for from had has
    have having he her here hers herself him himself his how i if in into is isnt it its itself just ll m me
    might more most much must my myself no nor not of on once only onto or other our ours re s shall she
    should shouldnt so some such than that the their theirs them themselves then there these they this those
    through to too until upon us ve very was wasnt we were what when where whether which while who whom whose
    why will with wont would you your yours
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
# Words that fit any request, and so say nothing of its subject.
_VAGUE = """
    add ahead always avoid change check code continue create edit file fix get go good great help implement
    let lets like look make modify need never new now ok okay please run see sudo thank thanks thing touch
    try update use want work write yes
"""
VAGUE_WORDS = frozenset(_VAGUE.split())
# What people say around a request. Notes seldom have these words, which must not pass for another subject.
_CHATTER = """
    able actually almost already alright although another anybody anyone anything anyway anywhere apparently
    approach around ask asked away awesome bad basically believe best better bit came careful carefully
    certain changed changes changing come comes coming cool correctly couple currently definitely different
    done earlier easier easy else enough especially even ever every everyone everything exactly far feel
    feels figure find fine finish fixed fixing folks gets getting give goes going gonna got guess happen
    happened happening happens hard hello hey hi hmm honestly hope however idea ideas im improve instead
    interesting investigate ive keep keeps kind kinda know later less little looked looking looks lot lots
    made makes making many may maybe mean means mentioned mind minor moment morning needed needs nice nobody
    nothing notice noticed obviously often oh out perfect perhaps pls possible pretty probably problem
    problems proceed properly put quick quickly quite rather really said say says seeing seem seemed seems
    seen several simple simpler simply since somebody somehow someone something sometimes somewhere soon
    sorry sound sounds still strange stuff suppose supposed sure take takes tell things think thinking
    though thought today told tomorrow totally tried trying understand unless used using usually wanna
    wanted wants way ways weird well went whatever whenever wonder wondering worked working works worry
    wrong yeah yep yesterday yet
"""
IGNORED_IN_REQUESTS = STOP_WORDS | VAGUE_WORDS | frozenset(_CHATTER.split())
# Steps of any task. A prompt that has no other words has no subject.
_ROUTINE = """
    answer back branch broken bug build choice clean commit correct current debug deploy detail diff docs
    double error explain fail faster first function import issue last left lint linter merge message mistake
    move name next one open option part pass plan pr previous pull push question read ready rebase redo
    refactor remaining remove rename request rest revert review right same second short show simplify skip
    small start step stop summarize summary test undo unused up variable wait whole
"""
ROUTINE_WORDS = frozenset(_ROUTINE.split())

# Each plain form, with the forms that do not end in a regular suffix. Left out are those that are
# words of their own, such as "left", "found", "saw" and "bit".
_FORMS = """
    become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
    child:children choose:chose,chosen come:came draw:drew,drawn drive:drove,driven eat:ate,eaten
    fall:fell,fallen feel:felt fly:flew,flown forget:forgot,forgotten freeze:froze,frozen get:got,gotten
    give:gave,given go:went,gone,goes grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held
    index:indices keep:kept know:knew,known lose:lost make:made mean:meant meet:met
    override:overrode,overridden overwrite:overwrote,overwritten pay:paid person:people rebuild:rebuilt
    rewrite:rewrote,rewritten run:ran say:said see:seen sell:sold send:sent show:shown sleep:slept
    speak:spoke,spoken spend:spent stand:stood take:took,taken teach:taught tell:told think:thought
    throw:threw,thrown understand:understood wear:wore,worn write:wrote,written
"""
IRREGULAR_FORMS = {
    plain: forms.split(",") for plain, _, forms in (entry.partition(":") for entry in _FORMS.split())
}
PLAIN_FORM = {form: plain for plain, forms in IRREGULAR_FORMS.items() for form in forms}
