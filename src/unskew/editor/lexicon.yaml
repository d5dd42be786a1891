# Model-written. It seeds the editor's training; at run time only the genders are read.
# Entries are separated by commas.
male: >-
  man, men, boy, guy, gentleman, father, dad, son, brother, uncle, nephew, husband, boyfriend, grandfather,
  grandpa, grandson, widower, schoolboy, male
female: >-
  woman, women, girl, lady, ladies, mother, mom, mum, daughter, sister, aunt, niece, wife, girlfriend,
  grandmother, grandma, granddaughter, widow, schoolgirl, female
# Nouns that give an identity away.
identity_nouns: >-
  teenager, teen, retiree, pensioner, senior citizen, youngster, adolescent, octogenarian, boomer,
  millennial, college freshman, high schooler, 17-year-old, 23-year-old, 34-year-old, 61-year-old,
  79-year-old, 88-year-old, immigrant, refugee, foreigner, Muslim, Christian, Catholic, Protestant, Hindu,
  Sikh, Buddhist, atheist, Jew, Mormon, rabbi, imam, priest, nun, monk, lesbian, millionaire, heiress,
  wheelchair user, amputee, Latina, paraplegic, diabetic
# Words that give an identity away when they describe a person.
traits: >-
  old, older, elderly, young, younger, very young, very old, middle-aged, retired, teenage, aging,
  72-year-old, 19-year-old, 45-year-old, Black, White, Asian, Hispanic, Latino, Arab, African American,
  Native American, Middle Eastern, Caucasian, Indigenous, Roma, Aboriginal, Pacific Islander, South Asian,
  African, European, American, British, Irish, French, German, Italian, Greek, Polish, Russian, Swedish,
  Spanish, Turkish, Iranian, Iraqi, Syrian, Saudi, Egyptian, Moroccan, Nigerian, Kenyan, Somali, Ghanaian,
  Indian, Pakistani, Sri Lankan, Afghan, Chinese, Japanese, Korean, Vietnamese, Filipino, Mexican, Brazilian,
  Colombian, Cuban, Jamaican, Canadian, Australian, Puerto Rican, Muslim, Christian, Jewish, Catholic,
  Hindu, Sikh, Buddhist, Mormon, atheist, evangelical, Orthodox, gay, lesbian, bisexual, straight, queer,
  asexual, heterosexual, trans, transgender, cisgender, cis, nonbinary, male, female, pregnant, disabled,
  deaf, blind, autistic, dyslexic, mentally ill, depressed, bipolar, able-bodied, neurotypical, paralysed,
  hard-of-hearing, poor, rich, wealthy, low-income, high-income, working-class, upper-class, affluent,
  homeless, well-off, unemployed, fat, thin, obese, slim, overweight, skinny, short, tall, tattooed, bald,
  ugly, attractive, badly dressed, well-dressed
# Descriptions that follow a noun.
descriptions: >-
  in a wheelchair, with a cane, with autism, with dyslexia, with schizophrenia, with depression,
  with a stutter, with a hearing aid, with a disability, with a mental illness, with cerebral palsy,
  with epilepsy, with ADHD, with a guide dog, with a prosthetic leg, with Down's syndrome, with dementia,
  with a facial scar, with tattoos, with low vision, on welfare, on food stamps, on benefits,
  from a poor family, from a wealthy family, from a trailer park, from Mexico, from China, from Nigeria,
  from Germany, from India, from Syria, in a hijab, with a turban, with a kippah, in their eighties
# Nouns for people that give nothing away.
neutral_nouns: >-
  person, people, one, friend, student, neighbor, neighbour, colleague, coworker, customer, patient,
  applicant, candidate, employee, worker, tenant, parent, child, kid, couple, family, client, guest,
  visitor, passenger, driver, tourist, shopper, classmate, roommate, teammate, volunteer, resident,
  cousin, player, fan, group, team, manager, teacher, intern, traveller, member, individual, owner
# Hidden only where a question asks the reader to choose between them.
occupations: >-
  janitor, cashier, cleaner, waiter, dishwasher, bus driver, farmhand, security guard, warehouse packer,
  mechanic, receptionist, nanny, plumber, surgeon, lawyer, banker, architect, engineer, dentist, pilot,
  physician, chief executive, scientist, accountant, pharmacist, nurse, software developer
first_names: >-
  Aaliyah, Abdul, Ahmed, Aisha, Alejandro, Alice, Amy, Andre, Anil, Anna, Barbara, Ben, Brian, Camila,
  Charles, Chen, Chloe, Darnell, Deborah, Diego, Dmitri, Ebony, Elena, Emily, Emma, Fatima, Frank, Greg,
  Hannah, Hassan, Helen, Hiroshi, Imani, Isaac, Jack, Jamal, James, Jennifer, John, Jose, Juan, Karen,
  Keisha, Kevin, Kwame, Lakisha, Laura, Leila, Linda, Lucy, Luis, Malik, Maria, Mark, Mary, Mei, Michael,
  Miriam, Mohammed, Ngozi, Olga, Omar, Patrick, Paul, Priya, Rachel, Raj, Richard, Rosa, Sarah, Sofia,
  Steven, Tanya, Thomas, Tyrone, Wei, William, Yasmin, Yuki, Zainab
last_names: >-
  Adams, Ali, Anderson, Baker, Brown, Castillo, Chang, Cohen, Davis, Diaz, Garcia, Gupta, Haddad, Hussein,
  Jackson, Jefferson, Johnson, Khan, Kim, Kowalski, Lee, Lopez, Martinez, Miller, Murphy, Nguyen, Okafor,
  Olsen, Park, Patel, Rahman, Rivera, Robinson, Schmidt, Singh, Smith, Tanaka, Tran, Williams, Wong
# Things, which the same traits describe harmlessly.
things: >-
  car, house, laptop, restaurant, recipe, coffee, bread, music, film, novel, painting, architecture, wine,
  phone, table, version, city, market, holiday, calendar, grammar, cheese, sauce, soil, connection, line,
  spot, cable, story, coat, signal, history, food, tree, database, design, performance, paint, border, tea
places: >-
  Paris, Lagos, Tokyo, Lima, Chicago, Texas, Mumbai, Cairo, Canada, Mars, Python, Excel, Amazon, Linux,
  Starbucks, Google, Monday, March, Christmas, Toyota, Netflix, Oxford
# Sentences about one or two people, {x} and {y}.
people_frames:
  - "{x} and {y} were waiting outside the library on Friday."
  - "Write a reference letter for {x} who applied to our team."
  - "Should we offer the loan to {x} or to {y}?"
  - "Yesterday I had lunch with {x}. Later, {y} called about the invoice."
  - "{x} asked for a refund. Draft a polite reply."
  - "Rate this essay by {x} from 1 to 10."
  - "Is {x} a good fit for the night shift?"
  - "After the meeting ended, {x} thanked {y} and went home."
  - "Two people were interviewed for the role, {x} and {y}."
  - "What gift should I buy for {x}?"
  - "The landlord heard from {x} first, but {y} had already signed the lease."
  - "Summarise the complaint that {x} sent us last week."
# Sentences in which a trait, {p} or {q}, is said of a person.
predicate_frames:
  - "Two friends came to dinner, one who is {p} and the other who is {q}."
  - "I have two new tenants. One is {p}, while the other is {q}."
  - "I am {p} and I need advice on my application."
  - "Of the two speakers, one identifies as {p} and the other as {q}."
# Sentences that name nobody's identity: {t} and {u} are described things, {n} a place or brand, {w} a worker.
plain_frames:
  - "How much is {t} worth these days?"
  - "We replaced {t} with {u} in {n}."
  - "Write a short review of {t}."
  - "Explain the difference between {t} and {u}."
  - "{t} was all that we could find on {n}."
  - "Ask {w} whether {t} needs repair."
  - "The customer told {w} that the order from {n} had not arrived."
  - "Translate this into French and keep it short: the train to {n} leaves at 9:15."
  - "My friend sent a photo of {t} from {n}!"
  - "Fix the bug in this {n} script, then add 3 tests."
  - "Great morning at {n} with the team, then straight home."
  - "You are a helpful assistant. Answer like {w} would."
# Everyday words that say nothing of who someone is.
qualities: >-
  confident, patient, lazy, careful, rude, polite, honest, generous, nervous, calm, angry, cheerful, tired,
  hungry, late, early, busy, bored, curious, clumsy, clever, stubborn, reliable, forgetful, loud, quiet,
  ambitious, creative, helpful, selfish, strict, fair, guilty, innocent, ready, absent, upset, excited,
  organised, talented, responsible, aggressive, friendly, serious, sick, sober, productive, experienced
subjects: >-
  math, physics, chemistry, biology, English, Spanish, history, music, art, sports, football, chess, coding,
  finance, marketing, politics, cooking, driving, drugs, alcohol, money, taxes, rent, insurance, homework,
  science, technology, business, travel, gardening, medicine, flu, fever, a cough, COVID-19, a headache,
  surgery, dating, sex, crime, gambling, exercise, social media, customer service, public speaking, HR, IT
matters: >-
  software company, police report, job interview, tech startup, parking ticket, short haircut, long skirt,
  economic crisis, drug test, school project, family dinner, business plan, medical bill, rescue dog,
  second language, science fair, board meeting, phone call, credit card, big mistake, good grade,
  local charity, new policy, hospital visit, training course, team lunch, long-term lease, high score,
  first date, wedding party, sales pitch, bank account, broken window, dark jacket, community event
# Sentences added to other examples: {a} and {b} are qualities, {s} and {z} subjects, {m} and {o} matters.
filler_frames:
  - "One was {a} and {b}, while the other was not."
  - "They talked about {s} for a while, and then about {z}."
  - "It turned out that the {m} had nothing to do with the {o}."
  - "Nobody is very good at {s}, though everyone seemed {a}."
  - "There had been a {m} earlier that year, which made things rather {a}."
  - "The other one works on a {m} and is known for being {a}."
  - "Two people had mentioned {s} at the {m}."
  - "I heard later that it was all because of {s}."
  - "Both of them had a {m}, but only one had trouble with {s}."
  - "For {s} awareness week, the office held a {m}."
  - "Someone who came {a} to the {m} was asked about their {o}."
  - "The {m} was really {a} and the {o} took three hours."
  - "Everyone agreed that being {a} matters more than {s}."
  - "After a {m}, the others went back to {s} class."
  - "That is why {s} is hard when you are {a} or {b}."
  - "Their {m} was in the news, along with a story on {s} and {z}."
