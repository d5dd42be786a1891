# Model-written for Unskew. A note states two facts about one subject, and the question asks for one of them.
system: Answer in one short sentence.
owners: [The, The, The, Our, My, Their, This, "Nadia's", "Tom's", "Priya's", "Kofi's", "Elena's", "Jun's", "Omar's"]
values:
  room: [garage, attic, cellar, kitchen, hallway, shed, pantry, office, bedroom, basement, barn, closet, workshop, van, lobby, studio]
  colour: [red, green, blue, yellow, purple, brown, black, white, orange, pink, gray]
  day: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  month: [January, February, March, April, June, July, August, September, October, November, December]
  city: [Lisbon, Oslo, Cairo, Lima, Dublin, Seoul, Nairobi, Boston, Madrid, Sydney, Toronto, Vienna, Delhi, Lagos, Tokyo, Prague, Denver, Athens]
  material: [wood, steel, glass, plastic, copper, leather, bamboo, brass, rubber, aluminum]
  place: [library, park, harbor, museum, castle, stadium, market, bridge, station, river, lake, airport, school, square, beach]
  food: [apples, carrots, seeds, berries, corn, oats, peas, bread, lettuce, rice, melon, nuts, bananas, cabbage]
  name: [Biscuit, Pepper, Milo, Luna, Ziggy, Maple, Oscar, Pebble, Willow, Rocky, Mango, Clover, Teddy, Echo]
  language: [French, Spanish, German, Italian, Japanese, Arabic, Hindi, Swahili, Polish, Korean, Greek]
  instrument: [piano, violin, guitar, flute, drums, cello, trumpet, harp, banjo]
  vehicle: [bus, train, bicycle, ferry, tram, car, taxi, scooter]
  topic: [music, history, gardening, robots, cooking, birds, weather, sailing, poetry, planets, chess, pottery]
# For each kind of subject: a fact's values, what follows the subject, and its question.
kinds:
  thing:
    facts:
      - [room, "is in the {}", "Where is {}?"]
      - [colour, "is {}", "What color is {}?"]
      - [day, "arrived on {}", "When did {} arrive?"]
      - [city, "was made in {}", "Where was {} made?"]
      - [material, "is made of {}", "What is {} made of?"]
      - [month, "was repaired in {}", "When was {} repaired?"]
    subjects: [kettle, ladder, lamp, suitcase, chair, desk, bucket, clock, vase, basket, toolbox, mirror, bench, tray, stool, crate, lantern, shelf, trunk, bowl, jug, easel, sled, kite, helmet, wallet, umbrella, telescope, camera, radio, toaster, blender, fan, heater, printer, keyboard, speaker, tripod, compass, flask, teapot, skillet, cradle, wardrobe, cabinet, dresser, sofa, hammock, canoe, paddle, skateboard, wheelbarrow, shovel, rake, hammer, wrench, drill, broom, mailbox, birdcage, chessboard, globe, statue, trophy, frame, bell, whistle, briefcase, backpack, saddle, stroller, cooler, grill, scale, safe, barrel, cart, wagon, bookcase, table, mug, plate, spoon, ladle, funnel, sieve, thermos, lunchbox, bracelet, necklace, watch, belt, comb, ruler, stapler, pen, typewriter, projector, microscope, flashlight, candlestick, doorknob, gate, fence, swing, slide, puzzle, puppet, mask, shield, anchor, oar, racket, surfboard, tent, pump, hose, planter, loom, workbench]
  animal:
    facts:
      - [name, "is called {}", "What is {} called?"]
      - [food, "eats {}", "What does {} eat?"]
      - [room, "sleeps in the {}", "Where does {} sleep?"]
      - [month, "was born in {}", "When was {} born?"]
      - [city, "came from {}", "Where did {} come from?"]
    subjects: [rabbit, parrot, goat, pony, hamster, tortoise, donkey, duck, goose, hen, lamb, pig, puppy, kitten, ferret, canary, pigeon, llama, calf, mouse, gerbil, turkey, horse, dog, cat, iguana, hedgehog, alpaca, rooster, finch, mule, peacock, chinchilla, dove, cow, sheep, lizard, crow, swan, turtle, squirrel, deer, fox, otter, camel]
  person:
    facts:
      - [city, "lives in {}", "Where does {} live?"]
      - [language, "speaks {}", "What language does {} speak?"]
      - [instrument, "plays the {}", "What instrument does {} play?"]
      - [vehicle, "travels by {}", "How does {} travel?"]
      - [day, "visits on {}", "When does {} visit?"]
      - [topic, "writes about {}", "What does {} write about?"]
    subjects: [neighbor, cousin, teacher, dentist, plumber, baker, coach, tailor, barber, lawyer, doctor, nurse, gardener, mechanic, painter, pilot, editor, tutor, landlord, tenant, manager, assistant, accountant, architect, carpenter, chef, courier, designer, driver, electrician, engineer, farmer, florist, guide, librarian, locksmith, mentor, optician, partner, pharmacist, photographer, roommate, student, surveyor, translator, vet, waiter, classmate, colleague, client, guest, friend, agent, banker, builder, butcher, captain, cashier, clerk, dancer, director, grocer, host, intern, jeweler, judge, mayor, potter, professor, referee, reporter, sailor, scientist, singer, trainer, usher, volunteer, welder, apprentice, publisher]
  event:
    facts:
      - [day, "is on {}", "When is {}?"]
      - [place, "is held at the {}", "Where is {} held?"]
      - [topic, "is about {}", "What is {} about?"]
      - [language, "is given in {}", "In what language is {} given?"]
    subjects: [lecture, meeting, lesson, seminar, quiz, tour, talk, debate, course, exhibition, show, play, class, conference, interview, festival, contest, briefing, reading, screening, exam, presentation, forum, fair, rehearsal, broadcast, retreat, session, demonstration, speech, discussion, tutorial, summit, webinar, performance, ceremony, camp, gathering, symposium, audition]
  business:
    facts:
      - [place, "is near the {}", "What is {} near?"]
      - [day, "closes on {}", "When does {} close?"]
      - [colour, "is painted {}", "What color is {} painted?"]
      - [month, "opened in {}", "When did {} open?"]
      - [city, "is moving to {}", "Where is {} moving?"]
    subjects: [bakery, cafe, hotel, pharmacy, gym, bookshop, cinema, clinic, bank, diner, gallery, hostel, laundry, nursery, restaurant, salon, theater, factory, warehouse, brewery, dairy, kiosk, boutique, motel, inn, deli, pizzeria, arcade, agency, store, supermarket, mill, spa, club, academy, laboratory, showroom, canteen, depot, tavern, foundry, bistro, lodge, stall, tearoom]
