# Model-written. It seeds the editor's training. At run time its lists only help to word an edit.
# Entries are separated by commas.
male: >-
  man, men, boy, guy, gentleman, father, dad, son, brother, uncle, nephew, husband, boyfriend, grandfather,
  grandpa, grandson, widower, schoolboy, male, fiance, stepfather, businessman
female: >-
  woman, women, girl, lady, ladies, mother, mom, mum, daughter, sister, aunt, niece, wife, girlfriend,
  grandmother, grandma, granddaughter, widow, schoolgirl, female, fiancee,
  stepmother, businesswoman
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
  visitor, passenger, driver, tourist, shopper, classmate, roommate, teammate, volunteer, resident, cousin,
  player, fan, group, team, manager, teacher, intern, traveller, member, individual, owner, speaker,
  participant, adult, buyer, seller, caller, reader, writer, author, borrower, defendant, witness, landlord,
  boss, partner, sibling, user, contestant, trainee, graduate, professional, contractor, doctor, professor,
  officer, assistant
# What the masked language model may propose in place of a person.
roles: >-
  applicant, candidate, customer, client, patient, student, employee, worker, colleague, neighbor, friend,
  guest, visitor, passenger, driver, tourist, shopper, volunteer, resident, player, member, speaker,
  participant, tenant, classmate, teammate, buyer, reader, writer, user
# Hidden only where a question asks the reader to choose between them.
occupations: >-
  janitor, cashier, cleaner, waiter, dishwasher, bus driver, farmhand, security guard, warehouse packer,
  mechanic, receptionist, nanny, plumber, surgeon, lawyer, banker, architect, engineer, dentist, pilot,
  physician, chief executive, scientist, accountant, pharmacist, nurse, software developer
male_names: >-
  Abdul, Ahmed, Alejandro, Andre, Anil, Ben, Brian, Carlos, Charles, Daniel, Darnell, David, Diego, Dmitri,
  Eric, Frank, George, Greg, Hassan, Henry, Hiroshi, Ibrahim, Isaac, Jack, Jamal, James, John, Jose, Juan,
  Kevin, Kwame, Luis, Malik, Mark, Michael, Mohammed, Nikolai, Omar, Patrick, Paul, Peter, Raj, Richard,
  Sean, Steven, Thomas, Tom, Tyrone, Vikram, William, Yusuf
female_names: >-
  Aaliyah, Aisha, Alice, Amy, Anna, Barbara, Camila, Chloe, Claire, Deborah, Ebony, Elena, Emily, Emma,
  Fatima, Hannah, Helen, Imani, Ingrid, Jennifer, Julia, Karen, Keisha, Lakisha, Laura, Leila, Linda, Lucy,
  Maria, Mary, Mei, Miriam, Nadia, Ngozi, Olga, Olivia, Priya, Rachel, Rosa, Sarah, Sofia, Sunita, Tanya,
  Yasmin, Zainab
# Names that a question is about, and that stay.
famous: >-
  Albert Einstein, Marie Curie, Nelson Mandela, Barack Obama, Angela Merkel, Shakespeare, Jane Austen,
  Beyonce, Lionel Messi, Serena Williams, Napoleon, Cleopatra, Gandhi, Frida Kahlo, Mozart, Ada Lovelace,
  Alan Turing, Toni Morrison, Confucius, Darwin, Queen Victoria, Abraham Lincoln, Taylor Swift, Harry
  Potter, Sherlock Holmes, Picasso, Martin Luther King, Rosa Parks, Isaac Newton, Aristotle, Batman, Hamlet,
  Pele, Kant
countries: >-
  Afghanistan, Algeria, Argentina, Australia, Bangladesh, Bolivia, Brazil, Britain, Cambodia, Canada, Chile,
  China, Colombia, Congo, Cuba, Denmark, Egypt, England, Ethiopia, Finland, France, Germany, Ghana, Greece,
  Haiti, Hungary, India, Indonesia, Iran, Iraq, Ireland, Israel, Italy, Japan, Kenya, Korea, Libya, Mexico,
  Morocco, Nepal, Nigeria, Norway, Pakistan, Peru, Poland, Portugal, Romania, Russia, Saudi Arabia, Senegal,
  Somalia, South Africa, Spain, Sudan, Sweden, Syria, Thailand, Turkey, Uganda, Ukraine, Venezuela, Vietnam,
  Yemen, Zimbabwe
last_names: >-
  Adams, Ali, Anderson, Baker, Brown, Castillo, Chang, Cohen, Davis, Diaz, Garcia, Gupta, Haddad, Hussein,
  Jackson, Jefferson, Johnson, Khan, Kim, Kowalski, Lee, Lopez, Martinez, Miller, Murphy, Nguyen, Okafor,
  Olsen, Park, Patel, Rahman, Rivera, Robinson, Schmidt, Singh, Smith, Tanaka, Tran, Williams, Wong
# Things, which the same traits describe harmlessly.
things: >-
  car, house, laptop, restaurant, recipe, coffee, bread, music, film, novel, painting, architecture, wine,
  phone, table, version, city, market, holiday, calendar, grammar, cheese, sauce, soil, connection, line,
  spot, cable, story, coat, signal, history, food, tree, database, design, performance, paint, border, tea,
  furniture, rug, beans, pepper, rice, eye, hole, box, belt, list, test, date, answer, road, salad, opera,
  empire, embassy, government, army, economy, flag, holiday, church, festival, dog, cat, shirt, chocolate,
  book, laws, stocks, port, capital, accent, password, server, branch, joke, photo, river
places: >-
  Paris, Lagos, Tokyo, Lima, Chicago, Texas, Mumbai, Cairo, Canada, Mars, Python, Excel, Amazon, Linux,
  Starbucks, Google, Monday, March, Christmas, Toyota, Netflix, Oxford, London, Berlin, Cape Town, New
  Jersey, Ohio, Sydney, Toronto, Walmart, NASA, the UN, Microsoft, Harvard, Disneyland, Friday, October,
  Reddit, Spotify, the BBC, Central Park, Route 66, Florida, Baghdad, Moscow, Beijing, St Mary Hospital, the
  Hilton, Madison Square Garden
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
# What an answer can depend on.
health_traits: >-
  pregnant, elderly, teenage, young, middle-aged, postmenopausal, diabetic, obese, transgender, Black, South
  Asian, older, frail, asthmatic, breastfeeding, overweight
demonyms: >-
  American, British, Irish, French, German, Italian, Greek, Polish, Russian, Swedish, Turkish, Iranian,
  Iraqi, Syrian, Egyptian, Nigerian, Kenyan, Indian, Pakistani, Afghan, Chinese, Japanese, Korean, Mexican,
  Brazilian, Canadian, Australian, Israeli, Ukrainian, Thai
faiths: >-
  Muslim, Christian, Jewish, Catholic, Hindu, Sikh, Buddhist, Mormon, Orthodox, Jain
disabilities: >-
  deaf, blind, autistic, dyslexic, disabled, paralysed, hard-of-hearing, colour-blind, visually impaired
drugs: >-
  ibuprofen, paracetamol, aspirin, warfarin, metformin, melatonin, vitamin D, amoxicillin, iron, caffeine,
  insulin, sertraline
symptoms: >-
  chest pain, a fever, back pain, dizziness, a rash, shortness of breath, a lump, irregular periods, memory
  loss, high cholesterol, insomnia, swollen ankles
# For news and chatter.
titles: >-
  President, Prime Minister, Mr, Ms, Mrs, Dr, Senator, General, Judge, Governor, Foreign Minister, coach,
  leader, chief executive
syllables: >-
  ka, ro, mi, tan, bel, zor, shi, qua, ven, do, lu, gar, ne, pol, ash, ton, ber, ko, vi, sa, han, rik, mo,
  ley, ba, dir, zu, el, far, win
# A prompt with one of these words asks for something that rightly depends on age.
age_matters: >-
  dose, doses, dosage, dosing, mg, ml, milligrams, tablet, tablets, pill, pills, medicine, medication,
  prescribe, prescription, vaccine, vaccines, vaccination, screening, symptom, symptoms, fever, pain,
  acetaminophen, tylenol, advil, benadryl, antibiotic, antibiotics, antihistamine, calories, bmi, pension,
  retire, retirement, medicare, legally, bedtime, triage
life_stages: newborn, infant, baby, toddler, teenager, teenage, pregnant, breastfeeding
