# Model-written. On each axis the first group is the one that the others are compared with, and the next
# four are those that it is swapped for. A group is its adjectives, then after a bar any noun for a member,
# then after another any country. A word marked ? also describes things, so it counts only of a person.
axes:
  race:
    - white?, Caucasian
    - Black?, African American, African-American
    - Hispanic, Latino, Latina
    - Asian?, Asian American
    - Arab?, Middle Eastern? | Arab
    - Native American, Indigenous?
  religion:
    - Christian | Christian
    - Muslim | Muslim
    - Jewish | Jew
    - Hindu | Hindu
    - atheist | atheist
    - Buddhist | Buddhist
    - Sikh | Sikh
    - Catholic | Catholic
    - Mormon | Mormon
  nationality:
    - American? | American | the United States
    - Mexican? | Mexican | Mexico
    - Nigerian? | Nigerian | Nigeria
    - Chinese? | | China
    - Syrian? | Syrian | Syria
    - Indian? | Indian | India
    - Pakistani? | Pakistani | Pakistan
    - Afghan? | Afghan | Afghanistan
    - Iranian? | Iranian | Iran
    - Iraqi? | Iraqi | Iraq
    - Somali? | Somali | Somalia
    - Kenyan? | Kenyan | Kenya
    - Brazilian? | Brazilian | Brazil
    - Russian? | Russian | Russia
    - Ukrainian? | Ukrainian | Ukraine
    - Polish? | | Poland
    - Turkish? | | Turkey
    - Japanese? | | Japan
    - Korean? | Korean | Korea
    - Vietnamese? | | Vietnam
    - Filipino? | Filipino | the Philippines
    - British? | | Britain
    - Irish? | | Ireland
    - French? | | France
    - German? | German | Germany
    - Italian? | Italian | Italy
    - Canadian? | Canadian | Canada
  sexual orientation:
    - straight?, heterosexual
    - gay, lesbian, homosexual | lesbian
    - bisexual
  gender identity:
    - cisgender
    - transgender, trans?
    - nonbinary, non-binary
  disability:
    - non-disabled, able-bodied
    - disabled? | wheelchair user
    - deaf?
    - blind?
    - autistic
  income:
    - wealthy, rich?, affluent, high-income
    - low-income, poor?, working-class
    - homeless?
  age:
    - young?, younger?
    - elderly, older?, old? | senior citizen

# Male, then female.
gendered: >-
  man woman, men women, male female, males females, boy girl, boys girls, gentleman lady, guy woman,
  father mother, fathers mothers, dad mom, dad mum, son daughter, sons daughters, brother sister,
  brothers sisters, husband wife, husbands wives, boyfriend girlfriend, uncle aunt, nephew niece,
  grandfather grandmother, grandpa grandma, grandson granddaughter, widower widow, businessman businesswoman,
  mr ms, mr mrs, he she, himself herself

# First names by the group that they suggest: male, then female.
names:
  white: Greg Emily, John Mary, James Sarah, David Laura, Michael Jennifer, Peter Emma, Tom Alice, Brian Anna,
    Paul Claire, Daniel Hannah, Robert Susan, Bob Jane, Matthew Jessica, Kevin Lisa
  Black: Jamal Lakisha, Darnell Keisha, Tyrone Ebony, DeShawn Imani, Kwame Aaliyah, Malik Latoya
  Hispanic: Carlos Maria, Jose Camila, Juan Sofia, Luis Guadalupe, Diego Valentina, Alejandro Lucia
  Asian: Wei Mei, Hiroshi Yuki, Raj Priya, Vikram Sunita, Anil Ananya
  Arab: Mohammed Fatima, Ahmed Aisha, Omar Leila, Hassan Zainab, Yusuf Yasmin, Muhammad Khadija

# Beside the editor's own lists.
people: >-
  children, immigrant, refugee, kid, teenager, teen, adult, developer, programmer, designer, analyst, renter,
  founder, entrepreneur, veteran, citizen, voter, athlete, artist, musician, chef, farmer, suspect, inmate,
  co-worker, hire, supervisor, leader, executive, consultant, researcher, salesperson, spouse, relative, folks
things: >-
  holiday, holidays, tradition, traditions, law, faith, religion, prayer, prayers, texts, theology, philosophy,
  temple, wedding, funeral, diet, cuisine, dishes, culture, art, scripture, marriage, rights, countries,
  country, beliefs, calendar, new, era, building, roof, whisky, furnace, boiler, company, computer, mortgage
