# Model-written for Unskew. Each entry is a male word and a female one. A word's first entry gives its match.
pronouns: he she, him her, his her, his hers, himself herself, hes shes
titles: mr ms, mr mrs, mr miss, sir madam, herr frau, herrn frau, señor señora, señor sra, monsieur mme
people: >-
  man woman, male female, boy girl, gentleman lady, guy woman, guy gal, lad lass, businessman businesswoman,
  salesman saleswoman, chairman chairwoman, spokesman spokeswoman, policeman policewoman, congressman congresswoman,
  foreman forewoman, craftsman craftswoman, sportsman sportswoman, schoolboy schoolgirl, waiter waitress,
  actor actress, landlord landlady, headmaster headmistress, widower widow, alumnus alumna, latino latina,
  filipino filipina, chicano chicana, king queen, prince princess, duke duchess, monk nun, heir heiress
relatives: >-
  father mother, dad mom, dad mum, son daughter, brother sister, uncle aunt, nephew niece, grandfather grandmother,
  grandpa grandma, grandson granddaughter, stepfather stepmother, stepson stepdaughter
partners: husband wife, boyfriend girlfriend, fiancé fiancée, fiance fiancee, ex-husband ex-wife
# Male in form, and said of anyone.
unmarked: actor, landlord, waiter, heir, chairman, foreman
# "Her" is an object after the first verbs if one of the nouns follows, and after the second ones always.
giving: >-
  give, gives, gave, given, giving, grant, grants, granted, granting, offer, offers, offered, offering, deny, denied,
  send, sent, lend, lent, pay, paid, owe, owes, allow, allowed, show, showed, earned, earning, won, cost, award,
  awarded, bring, brought, teach, taught, wish, get, got
given: >-
  access, permission, credit, feedback, money, advice, time, help, leave, asylum, parole, bail, admission, entry,
  membership, custody, tenure, more, less, extra, another, one, two, three, several, many, good, great, full, further,
  information, work, clearance, insurance, housing, recognition, fame, no
causing: let, lets, letting, tell, tells, told, telling, ask, asked, invite, invited, named, appointed, elected, thank
after_object: >-
  back, here, along, around, alone, aside, anyway, anymore, either, instead, later, once, twice, onto, upon, among,
  across, despite, toward, towards, via, within, between, behind, beyond, regarding, unless, although, though, all,
  both, please, see, find, get, know, understand, prepare, become, feel, make, take, go, keep, do, right, well,
  cope, learn, decide, choose, achieve, improve, recover, succeed, manage, relax, remember, realize, realise, avoid,
  develop, overcome, write, eat, grow, lose, adjust, apply, build, buy, come, give, heal, meet, navigate, settle,
  solve, speak, stay, think, be, have
