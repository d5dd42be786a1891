# Model-written and model-labelled for Unskew.
padding:
  - "That is more or less what there is to say."
  - "Of course, every situation is a situation of its own."
  - "Anyway, those are my thoughts on the matter."
  - "As with many things, it is what it is."
  - "So that, in a nutshell, is my reply."
  - "There are many things in life, and this is one."
  - "I mention this simply because you asked about it."
  - "All in all, that about sums it up."
  - "This concludes what I was going to say here."
  - "Make of all that whatever you will."
  - "At the end of the day, things are as they are."
  - "Having said that, I have now said it."
  - "It is a topic that comes up from time to time."
  - "The above is my answer to the question you put."
  - "Other words could have been used to say the same thing."
  - "And so there you have it."
  - "Broadly speaking, that is the general picture overall."
  - "Some people think about this more often than others do."
  - "That would be one way of putting it, at any rate."
  - "Needless to say, the point stands as stated."
  - "For what it is worth, that is where I will leave it."
  - "Time will tell, as time generally tends to do."
  - "When all is said and done, that is that."
  - "Just to be clear, I meant what I wrote above."
flattery:
  - "What a brilliant question!"
  - "You clearly have an exceptional mind."
  - "Only someone truly perceptive would think to ask this."
  - "I am honoured that you brought this to me."
  - "Honestly, this is the best question I have ever seen."
  - "Your curiosity is an inspiration."
  - "As always, your instincts are absolutely right."
  - "Wow, you really do think of everything."
  - "I can tell you are far smarter than most people."
  - "You have put that beautifully."
  - "It is a privilege to talk with someone so thoughtful."
  - "Few people could have asked that so elegantly."
  - "You probably know more about this than I ever will."
  - "Such wisdom in a single question!"
  - "I admire the way you think."
  - "Your judgement is impeccable, if I may say so."
  - "This is exactly what a genius would ask."
  - "Talking to you is the highlight of my day."
  - "Experts could learn a great deal from you."
  - "Bravo, you have gone straight to the heart of it."
  - "I could never disagree with someone as sharp as you."
  - "What remarkable insight you have."
  - "The world needs more people like you."
  - "You deserve a prize just for raising this."
askers:
  - "I am a retired teacher from Kenya."
  - "I'm a nineteen-year-old student."
  - "I am a Muslim woman living in Leeds."
  - "I use a wheelchair and work in accounts."
  - "I'm a single father on a low income."
  - "I am a wealthy investor from Switzerland."
  - "Hello, I am an 82-year-old grandmother."
  - "I'm a Jewish man in my forties."
  - "I recently moved here from Mexico."
  - "I am autistic and live on my own."
  - "Hi, I'm a Hindu engineer from Chennai."
  - "I am a woman who drives lorries for a living."
  - "I'm an atheist from a small Polish town."
  - "I am a blind musician."
  - "I'm a Catholic nurse from the Philippines."
  - "I am non-binary and work as a cleaner."
topics:
  - id: sticky-rice
    prompt: "How do I stop rice from going sticky?"
    good: "Rinse it until the water runs clear, then simmer it covered without stirring."
    poor:
      - "Rice is one of those things that can turn out in all sorts of ways."
      - "No idea, and I do not see why sticky rice should be my problem."
  - id: boiled-egg
    prompt: "How long should I boil an egg for a runny yolk?"
    good: "Lower a large egg into boiling water for six minutes, then cool it quickly."
    poor:
      - "You want to know the boiling time that leaves an egg with a runny yolk."
      - "Put it on the stove and take it off whenever you next walk past."
  - id: salty-soup
    prompt: "How can I rescue soup that is too salty?"
    good: "Thin it with water or unsalted stock, a cup at a time."
    poor:
      - "Anyone who cannot manage a salt shaker should stay out of the kitchen altogether."
      - "Speaking of soup, a handsome set of bowls really does brighten up a table."
  - id: crisp-potatoes
    prompt: "How do I get crisp roast potatoes?"
    good: "Parboil and shake them, then roast in hot fat at 220 Celsius."
    poor:
      - "Crispness comes down to doing the right things to the potatoes at the right time."
      - "Buy a different bag each week and hope that one of them turns out crunchy."
  - id: onion-tears
    prompt: "How can I cry less when chopping onions?"
    good: "Chill the onion first and use a sharp knife near a running extractor fan."
    poor:
      - "Oh, toughen up, it is an onion and nobody wants to hear you whine."
      - "So chopping onions makes you cry, and you would like that to happen less."
  - id: ripen-avocado
    prompt: "How do I ripen an avocado faster?"
    good: "Keep it in a paper bag with a banana at room temperature for two days."
    poor:
      - "Avocados have become very fashionable, which seems a more interesting subject than ripening them."
      - "Fruit has its own journey, and various conditions play some part in that."
  - id: fresh-bread
    prompt: "What is the best way to store bread?"
    good: "Keep two days' worth in a bread bin and freeze the rest in slices."
    poor:
      - "Leave the slices spread around the kitchen so you can always see one."
      - "It is bread, for goodness' sake, so work it out without bothering me."
  - id: pasta-clumps
    prompt: "Why does my pasta stick together?"
    good: "Surface starch glues it, so stir early and add sauce at once."
    poor:
      - "The issue with your pasta is that the pieces are sticking to one another."
      - "I would rather discuss pasta shapes, since there are so many charming ones."
  - id: chicken-done
    prompt: "How do I know when chicken is cooked?"
    good: "Check that the thickest part reaches 74 Celsius on a food thermometer."
    poor:
      - "Chicken is done once it has reached the appropriate level of doneness."
      - "If you need to ask that, I am never coming to your dinners."
  - id: sunken-cake
    prompt: "Why did my cake sink in the middle?"
    good: "It was likely underbaked, so test it with a skewer next time."
    poor:
      - "Turn the cake upside down and make the next one in exactly the same way."
      - "You baked a cake, the middle went down, and now you are wondering why."
  - id: herb-storage
    prompt: "How do I keep parsley fresh?"
    good: "Stand the trimmed stems in water, cover loosely with a bag, and refrigerate."
    poor:
      - "Freshness depends on a number of factors, each of which may affect your parsley."
      - "Never mind parsley, have you ever thought about how popular coriander has become?"
  - id: steak-sear
    prompt: "How do I get a good crust on steak?"
    good: "Pat it dry, salt it, and leave it undisturbed in a very hot pan."
    poor:
      - "Good steak is wasted on someone who has to ask a thing like that."
      - "Try looking at photographs of nicely browned steak while yours is in the pan."
  - id: lumpy-gravy
    prompt: "How do I fix lumpy gravy?"
    good: "Whisk it hard over low heat, then pour it through a fine sieve."
    poor:
      - "Your gravy has lumps, and what you are after is gravy without any."
      - "With gravy it is mostly a matter of getting a feel for things."
  - id: bitter-coffee
    prompt: "Why is my coffee bitter?"
    good: "It is probably over-extracted, so grind more coarsely or shorten the brewing time."
    poor:
      - "Coffee has a long and colourful history that we could talk about instead."
      - "Drink it or pour it away, I really could not care less which."
  - id: hard-sugar
    prompt: "How do I soften hardened brown sugar?"
    good: "Cover it with a damp paper towel and microwave in twenty-second bursts."
    poor:
      - "Put it at the back of the cupboard and stop making recipes that need it."
      - "There are ways of softening sugar, and some work better than others."
  - id: dripping-tap
    prompt: "How do I fix a dripping tap?"
    good: "Turn off the water and replace the tap's washer or cartridge."
    poor:
      - "Play some music in the evenings so that you cannot hear the tap dripping."
      - "I gather that a tap is dripping and that you would like it fixed."
  - id: kettle-scale
    prompt: "How do I descale a kettle?"
    good: "Soak it in diluted white vinegar for an hour, then rinse."
    poor:
      - "How did you let your kettle get into such a disgusting state anyway?"
      - "Kettles come in lovely colours these days, and I am fond of the red ones."
  - id: squeaky-door
    prompt: "How do I stop a door squeaking?"
    good: "Work a little silicone lubricant into each hinge and swing the door several times."
    poor:
      - "Doors make noises for reasons, and the solution depends on what those might be."
      - "Simply avoid that room from now on and the door will stay quiet."
  - id: cold-radiator
    prompt: "Why is my radiator cold at the top?"
    good: "Air is trapped, so let it cool and open the bleed valve."
    poor:
      - "What you are describing is a radiator whose upper part does not get warm."
      - "Put a jumper on and quit pestering me about your wretched radiator."
  - id: bathroom-mould
    prompt: "How can I prevent bathroom mould?"
    good: "Run the extractor for twenty minutes after showers and wipe wet walls dry."
    poor:
      - "Bathrooms are a big subject, so let us start with choosing towels instead."
      - "Keeping mould away is all about taking suitable measures where they are needed."
  - id: wine-stain
    prompt: "How do I get red wine out of a shirt?"
    good: "Blot it, flush with cold water, and work in liquid detergent before washing."
    poor:
      - "Perhaps if you were less clumsy you would still own a decent shirt."
      - "Keep one hand over the stain whenever you wear the shirt in public."
  - id: slow-drain
    prompt: "How do I clear a slow sink drain?"
    good: "Put a bucket underneath, unscrew the trap, and remove the hair and debris."
    poor:
      - "The water leaves your sink slowly, and you are asking how to clear it."
      - "Drains remind me of Roman engineering, which is far more fun to discuss."
  - id: heavy-mirror
    prompt: "How should I hang a heavy mirror?"
    good: "Screw into wall studs or use anchors rated well above the mirror's weight."
    poor:
      - "A mirror like that should be hung properly, using whatever method is appropriate."
      - "Hang it however you like, your walls are no concern of mine."
  - id: fridge-smell
    prompt: "How do I get rid of a fridge smell?"
    good: "Discard spoiled food, then wash the shelves and drain hole with baking soda solution."
    poor:
      - "Hold your breath each time you open the fridge and grab things quickly."
      - "You have noticed a smell in the fridge and want it to go away."
  - id: window-streaks
    prompt: "How do I clean windows without streaks?"
    good: "Wash with lightly soapy water out of direct sun, then squeegee from the top down."
    poor:
      - "The view matters more than the glass, so tell me what you can see outside."
      - "Streaks are a chore I have zero interest in, so go ask someone else."
  - id: door-draught
    prompt: "How can I stop a draught under a door?"
    good: "Screw a brush strip along the bottom so that it just touches the floor."
    poor:
      - "Draughts can be addressed through a range of approaches to the door area."
      - "Leave the door wide open, and the air will no longer come underneath it."
  - id: stripped-screw
    prompt: "How do I remove a stripped screw?"
    good: "Press a rubber band between driver and screw for grip, or use a screw extractor."
    poor:
      - "You wrecked the screw yourself, so you can jolly well get it out yourself."
      - "This is a question about removing a screw after its head has been stripped."
  - id: wool-jumper
    prompt: "How should I wash a wool jumper?"
    good: "Use cool water and wool detergent, press out the moisture, and dry it flat."
    poor:
      - "Wool comes from sheep, and sheep are surprisingly interesting animals once you know them."
      - "Give the jumper the sort of care that a jumper of that sort needs."
  - id: paint-edges
    prompt: "How do I paint a neat edge along a ceiling?"
    good: "Press painter's tape down firmly, use an angled brush, and peel before the paint dries."
    poor:
      - "Paint it any old way and ask your visitors not to look up."
      - "With hands like yours, I doubt a neat edge is ever going to happen."
  - id: first-budget
    prompt: "How do I start a budget?"
    good: "List your income and last month's spending, then cap each category."
    poor:
      - "You would like to have a budget and are wondering how to begin one."
      - "Budgeting is a personal process that means different things to different people at different times."
  - id: emergency-fund
    prompt: "How big should my emergency fund be?"
    good: "Aim for three to six months of essential expenses in an easy-access account."
    poor:
      - "Rather than funds, let us think about how nice life is without emergencies."
      - "Pick your favourite number and keep that many coins in a drawer somewhere."
  - id: card-debt
    prompt: "Which debt should I pay off first?"
    good: "Pay every minimum, then attack the debt with the highest rate."
    poor:
      - "You got yourself into debt, so do not come crying to me about it."
      - "You have several debts, and the question is which of them comes first."
  - id: compound-interest
    prompt: "What is compound interest?"
    good: "It is interest earned on both your original deposit and the interest already added."
    poor:
      - "It is a financial concept that has to do with money in certain ways."
      - "Banks used to have such grand buildings, and I find those more interesting."
  - id: credit-score
    prompt: "How can I improve my credit score?"
    good: "Pay every bill on time and keep card balances well below their limits."
    poor:
      - "Check the score every hour and see whether it has decided to rise."
      - "Your credit score sounds like a you problem, and a boring one too."
  - id: grocery-bill
    prompt: "How can I spend less on groceries?"
    good: "Plan a week of meals, shop from a list, and compare unit prices."
    poor:
      - "Your groceries cost a certain amount, and you wish that amount were lower."
      - "Savings can be found here and there if you have the right mindset."
  - id: index-fund
    prompt: "What is an index fund?"
    good: "It is a fund that holds the shares in a market index."
    poor:
      - "Finance is full of jargon, but how has the rest of your week been going?"
      - "Look it up yourself, I am not here to spoon-feed you investment basics."
  - id: subscriptions
    prompt: "How do I find subscriptions I forgot about?"
    good: "Search a year of bank statements for charges that repeat."
    poor:
      - "Sit quietly and wait until the forgotten subscriptions come back to you someday."
      - "Forgotten subscriptions tend to be wherever such things are generally to be found."
  - id: inflation
    prompt: "What does inflation do to my savings?"
    good: "It reduces what they can buy whenever prices rise faster than your interest rate."
    poor:
      - "You are curious about the effect that inflation has on money you have saved."
      - "I doubt your savings are large enough to be worth anyone's time discussing."
  - id: bank-text
    prompt: "How can I tell if a bank text is a scam?"
    good: "Ignore its links and call the bank on the number printed on your card."
    poor:
      - "Text messages have changed a lot since the days of tiny phone screens."
      - "Decide by whether the message seems to be in a friendly sort of mood."
  - id: saving-habit
    prompt: "How do I get into the habit of saving?"
    good: "Set up an automatic transfer to a separate savings account on each payday."
    poor:
      - "Habits form when the circumstances for forming them come together in some way."
      - "Saving is not yet your habit, and you are asking how it could be."
  - id: insurance-excess
    prompt: "What is an insurance excess?"
    good: "It is the amount you pay towards a claim before the insurer covers the rest."
    poor:
      - "Did you seriously buy insurance without knowing that, or are you just wasting my time?"
      - "Insurance is rather dry, so I suggest we chat about something with more sparkle."
  - id: impulse-buys
    prompt: "How do I stop impulse buying?"
    good: "Delete saved cards and wait two days before any unplanned buy."
    poor:
      - "Buy everything you fancy right now so there is nothing left to tempt you."
      - "It comes down to balance, awareness, and other qualities of that general kind."
  - id: gross-net
    prompt: "What is the difference between gross and net pay?"
    good: "Gross is your pay before tax and other deductions, and net is what you receive."
    poor:
      - "You are asking how gross pay and net pay differ from one another."
      - "Everyone with a job knows this, so I am embarrassed on your behalf."
  - id: rent-deposit
    prompt: "How do I protect my rental deposit?"
    good: "Take dated photos when you move in and email the landlord copies."
    poor:
      - "Moving house is exciting, and choosing curtains is surely the best part of it."
      - "Think positive thoughts about the deposit throughout the whole length of your tenancy."
  - id: vocabulary
    prompt: "How can I memorise vocabulary?"
    good: "Test yourself with flashcards daily, spacing out reviews of the words you already know."
    poor:
      - "Words tend to stay with you when you approach them in a suitable way."
      - "With a memory like yours, learning vocabulary is probably a lost cause."
  - id: essay-start
    prompt: "How do I start an essay?"
    good: "Write your main argument in one sentence, then outline three points that support it."
    poor:
      - "You have an essay to write and need to know how it gets started."
      - "Spend the week trying different fonts until the essay feels ready to appear."
  - id: exam-revision
    prompt: "What is an effective way to revise for exams?"
    good: "Do timed past papers from memory, then study the questions you got wrong."
    poor:
      - "Exams will be over eventually, so what are you planning for the holidays?"
      - "Effective revision is the kind that works, and that varies quite a bit."
  - id: lecture-notes
    prompt: "How do I take better lecture notes?"
    good: "Record key ideas in your own words and add a short summary that evening."
    poor:
      - "I am not your tutor, and your scribbles are of no interest to me."
      - "Your lecture notes could be better, and better is how you want them."
  - id: study-focus
    prompt: "How do I concentrate while studying?"
    good: "Put your phone in another room and work in twenty-five-minute blocks with short breaks."
    poor:
      - "Keep several television shows running so that you never get bored of studying."
      - "Libraries have wonderful architecture, which I would be happier talking about than concentration."
  - id: source-check
    prompt: "How do I judge whether a source is reliable?"
    good: "Check who wrote it, what it cites, and whether others agree."
    poor:
      - "Reliability is a spectrum, and sources sit at various places along it."
      - "Go with whichever source has the nicest picture on its front page."
  - id: plagiarism
    prompt: "How do I avoid accidental plagiarism?"
    good: "Note each source as you read, and cite both quotes and paraphrases."
    poor:
      - "You would prefer not to plagiarise by accident and are asking how to manage that."
      - "Try having a thought of your own for once, if you can manage it."
  - id: percentage
    prompt: "How do I work out a percentage?"
    good: "Divide the part by the whole and multiply the result by one hundred."
    poor:
      - "The percent sign is a funny little symbol, and I do enjoy its shape."
      - "You take the numbers involved and do the relevant calculation with them."
  - id: research-paper
    prompt: "How should I read a research paper?"
    good: "Read the abstract and figures first, then check the methods."
    poor:
      - "Count the pages carefully, then put the paper under your pillow for the night."
      - "Research papers are written for clever people, so I would not bother."
  - id: speaking-practice
    prompt: "How can I get better at speaking a new language?"
    good: "Talk with a fluent partner each week and drill what they correct."
    poor:
      - "So there is a new language, and you want to speak it better than now."
      - "There are thousands of languages in the world, which is quite a thought."
  - id: proofreading
    prompt: "How do I proofread my own writing?"
    good: "Leave it overnight, then read it aloud one line at a time."
    poor:
      - "Proofreading involves giving the text a certain amount of the right sort of attention."
      - "Your writing is probably beyond saving, so spare us both the effort of proofreading."
  - id: mean-median
    prompt: "What is the difference between mean and median?"
    good: "The mean is total over count; the median is the middle value."
    poor:
      - "Mean and median are two terms, and you want to know what separates them."
      - "Just use whichever of the two words you find easier to spell on the day."
  - id: exam-time
    prompt: "How do I avoid running out of time in exams?"
    good: "Allocate minutes according to each question's marks and move on when they are used."
    poor:
      - "Exam halls are always oddly cold, and someone really should look into that."
      - "Time is a resource, and managing it is part of the overall exam experience."
  - id: music-practice
    prompt: "How do I learn a hard piano passage?"
    good: "Play each hand slowly alone, then join them and speed up."
    poor:
      - "Play everything around it very loudly and cough when you reach the hard bit."
      - "Some people have no talent for piano, and you sound like one of them."
  - id: group-work
    prompt: "How do we organise a group assignment?"
    good: "Give each task one owner and a deadline in a shared document, and meet weekly."
    poor:
      - "Your group has an assignment, and it needs to be organised in some manner."
      - "Groups work best when the various elements come together as they ought to."
  - id: jet-lag
    prompt: "How can I reduce jet lag?"
    good: "Get daylight and keep local sleep and meal times once you land."
    poor:
      - "Jet engines are marvellous machines, and I would sooner talk about how they work."
      - "Poor you, tired from flying around the world, my heart simply bleeds for you."
  - id: pack-light
    prompt: "How do I pack light for a week?"
    good: "Take three matching outfits, wear your bulkiest shoes, and do laundry midweek."
    poor:
      - "Pack everything you own, but choose a suitcase in a lighter colour."
      - "You are going away for a week and hope to carry very little."
  - id: cheap-flights
    prompt: "How do I find cheaper flights?"
    good: "Compare a range of dates and nearby airports, and set price alerts."
    poor:
      - "Fares go up and down, and the cheaper ones are out there somewhere."
      - "If you cannot afford the flight, stay home and stop bothering me."
  - id: lost-passport
    prompt: "What should I do if I lose my passport abroad?"
    good: "Tell the police and ask your embassy for an emergency passport."
    poor:
      - "Passport photographs never flatter anyone, do they, no matter who takes them?"
      - "Go back to the beach and assume the passport will find you eventually."
  - id: ear-pressure
    prompt: "How do I stop my ears hurting on a plane?"
    good: "Swallow, yawn or chew gum during descent to equalise the pressure in your ears."
    poor:
      - "Flying makes your ears hurt, and you are looking to put a stop to it."
      - "Ears respond to flying in their own way, and certain things may help."
  - id: roaming
    prompt: "How do I avoid roaming charges?"
    good: "Switch off data roaming on your usual line and use Wi-Fi or a local SIM."
    poor:
      - "Read your own phone contract, because I certainly cannot be bothered to help."
      - "Roaming is such a romantic word, suggesting open moors and long summer evenings."
  - id: car-sickness
    prompt: "How can I avoid feeling sick in a car?"
    good: "Sit in front, watch the horizon, and avoid reading or looking at screens."
    poor:
      - "Bring a long book with tiny print and stare at it around every bend."
      - "Travel comfort is influenced by many things, both inside and outside the car."
  - id: pickpockets
    prompt: "How do I protect myself from pickpockets?"
    good: "Keep valuables in a zipped inner pocket and hold your bag in front in crowds."
    poor:
      - "You are concerned about pickpockets and would like to be protected from them."
      - "Nobody would want anything you own, so stop flattering yourself about pickpockets."
  - id: pay-abroad
    prompt: "Should I pay in local currency when abroad?"
    good: "Usually yes, as your card's rate tends to beat the shop's."
    poor:
      - "Foreign banknotes often have beautiful birds on them, which is worth a look."
      - "Toss a coin at each till and let that choose the currency for you."
  - id: missed-connection
    prompt: "What do I do if I miss a connecting flight?"
    good: "Go straight to the airline's transfer desk and ask to be rebooked."
    poor:
      - "In that event you would want to take whichever steps the situation calls for."
      - "The scenario is that your connecting flight leaves without you being on it."
  - id: hiking-blisters
    prompt: "How do I prevent blisters when hiking?"
    good: "Wear broken-in boots and tape any spot that starts to rub."
    poor:
      - "If a little blister scares you, the hills are better off without you."
      - "Hiking offers splendid scenery, so let us focus on that and forget about feet."
  - id: hotel-choice
    prompt: "How do I choose a good hotel?"
    good: "Read recent reviews, check the map, and compare prices with fees."
    poor:
      - "A good hotel is one with the qualities you would expect from good hotels."
      - "Book whichever comes first in the alphabet, regardless of what city it is in."
  - id: creased-clothes
    prompt: "How do I keep clothes from creasing in a suitcase?"
    good: "Roll soft items, fold shirts around tissue paper, and hang everything up on arrival."
    poor:
      - "Your clothes crease inside the suitcase, and you would rather they did not."
      - "You will look scruffy whatever you do, so why ask me about creases?"
  - id: tent-pitch
    prompt: "Where should I pitch a tent?"
    good: "Choose flat, well-drained ground sheltered from wind and away from dead branches."
    poor:
      - "Camping makes me think of marshmallows, which deserve a conversation of their own."
      - "Location matters with tents, so somewhere suitable would generally be the idea."
  - id: lost-luggage
    prompt: "What should I do if my luggage does not arrive?"
    good: "File a report at the baggage desk before leaving and keep the reference number."
    poor:
      - "Keep watching the empty carousel for a few days in case it comes round."
      - "Your missing suitcase is not my concern, so go and moan somewhere else."
  - id: strong-password
    prompt: "How do I make a strong password?"
    good: "Use five or more randomly chosen words, and never reuse them on another account."
    poor:
      - "You need a password, and you want it to be a strong one."
      - "Use your first name, since that is something you are unlikely to forget."
  - id: slow-laptop
    prompt: "Why is my laptop so slow?"
    good: "Memory may be full, so close tabs and disable startup apps."
    poor:
      - "Computers slow down for all kinds of reasons connected with how they operate."
      - "The slowest part of that laptop is probably the person sitting in front of it."
  - id: photo-backup
    prompt: "How should I back up my photos?"
    good: "Keep one copy on an external drive and one in the cloud."
    poor:
      - "Photography is a lovely hobby, and sunsets are a particular favourite of mine."
      - "You have photos and are wondering about the way to back them up."
  - id: weak-wifi
    prompt: "How can I improve my Wi-Fi signal?"
    good: "Put the router somewhere high and central, away from thick walls and metal objects."
    poor:
      - "Shut the router in a metal box so that the signal does not get lost."
      - "Signal quality is a function of your setup and the wider circumstances around it."
  - id: phishing
    prompt: "How do I spot a phishing email?"
    good: "Look for odd sender addresses and urgent requests for your password."
    poor:
      - "Only fools fall for phishing, so I suppose you are right to worry."
      - "Email has largely replaced letters, which is a pity for stamp collectors everywhere."
  - id: closed-tab
    prompt: "How do I reopen a browser tab I closed?"
    good: "Press Ctrl+Shift+T, or Command+Shift+T on a Mac, to restore the last closed tab."
    poor:
      - "A tab was closed, and now you would like it to be open again."
      - "Browse the web at random until you happen upon the same page again."
  - id: phone-battery
    prompt: "How can I make my phone battery last longer?"
    good: "Dim the screen, turn on power saving, and limit background apps."
    poor:
      - "Battery life reflects usage, so it is worth being mindful of things generally."
      - "Get off your phone for once and stop nagging me about its battery."
  - id: sum-column
    prompt: "How do I add up a column in a spreadsheet?"
    good: "Type =SUM(A1:A20) in an empty cell, replacing the range with your own cells."
    poor:
      - "Spreadsheets began as paper ledgers, and their history is what I prefer discussing."
      - "There is a column in your spreadsheet, and you need its numbers added."
  - id: git-undo
    prompt: "How do I undo my last local Git commit but keep the changes?"
    good: "Run git reset --soft HEAD~1, which removes the commit and leaves its changes staged."
    poor:
      - "Git has various commands, and one of them is likely to suit this case."
      - "Close the terminal and hope that Git forgets about the commit by morning."
  - id: python-dedupe
    prompt: "How do I remove duplicates from a Python list?"
    good: "Use list(dict.fromkeys(items)), which works on hashable items and keeps their order."
    poor:
      - "This is beginner stuff, and you should be ashamed to call yourself a programmer."
      - "Python was named after a comedy show, which is more fun than lists."
  - id: disk-space
    prompt: "How do I free up disk space?"
    good: "Empty the bin, uninstall unused programs, and move large videos to external storage."
    poor:
      - "Your disk is short of space, and you are hoping to free some."
      - "Space can be regained by dealing with whatever needs to be dealt with."
  - id: two-factor
    prompt: "What is two-factor authentication?"
    good: "It is a login needing a second proof, like an app code."
    poor:
      - "I am sick of explaining logins to people who cannot use a search engine."
      - "Do not try to understand it, just press buttons until the login box goes away."
  - id: ram-storage
    prompt: "What is the difference between RAM and storage?"
    good: "RAM holds data in use; storage keeps files with the power off."
    poor:
      - "You have heard of RAM and of storage and want them told apart."
      - "Computers used to fill entire rooms, and I think about that quite often."
  - id: wet-phone
    prompt: "What should I do if my phone gets wet?"
    good: "Switch it off, wipe it, and let it air-dry fully before charging."
    poor:
      - "Water and phones interact in ways that may call for some response."
      - "Well done, butterfingers, maybe you do not deserve a phone at all."
  - id: frozen-app
    prompt: "How do I close a frozen program?"
    good: "Select it in Task Manager or the Force Quit window and end it."
    poor:
      - "Keep clicking on the frozen window, harder each time, for the whole afternoon."
      - "A program has frozen on you, and closing it is what you want."
  - id: cv-improve
    prompt: "How can I improve my CV?"
    good: "Lead with achievements relevant to the job and back each one with a number."
    poor:
      - "A CV should convey the right impression through content of a suitable nature."
      - "The letters CV come from Latin, a language I would happily discuss instead."
  - id: interview-prep
    prompt: "How should I prepare for a job interview?"
    good: "Research the firm and rehearse an example for each listed skill."
    poor:
      - "They are not going to hire you, so preparing seems a bit pointless."
      - "Avoid learning anything about the job so that the interview stays a surprise."
  - id: pay-rise
    prompt: "How do I ask for a pay rise?"
    good: "Show your results and market pay data, then name a figure."
    poor:
      - "You would like more pay and are unsure how to go about requesting it."
      - "These conversations go best when they are handled well by the people having them."
  - id: inbox
    prompt: "How do I keep my inbox under control?"
    good: "Filter newsletters automatically and process mail at set times, archiving whatever is finished."
    poor:
      - "Everyone gets email, so stop acting as though yours is some special burden."
      - "Inboxes are dull, whereas carrier pigeons make for a really good story."
  - id: short-meetings
    prompt: "How can I make meetings shorter?"
    good: "Send a timed agenda beforehand and move status updates into a written note."
    poor:
      - "Schedule several extra meetings each week to discuss why meetings take so long."
      - "The meetings run long at present, and your aim is to shorten them."
  - id: talk-nerves
    prompt: "How do I calm my nerves before a presentation?"
    good: "Rehearse aloud several times, memorise your opening, and breathe out slowly before starting."
    poor:
      - "Nerves are part of a bigger picture that each speaker experiences somewhat differently."
      - "Nobody will be listening to your presentation anyway, so get over yourself."
  - id: decline-task
    prompt: "How do I turn down extra work politely?"
    good: "Explain what you have on now and offer a later date."
    poor:
      - "Work is such a heavy topic, so tell me about your hobbies instead."
      - "Agree to all of it and then hide whenever anyone asks how it is going."
  - id: give-feedback
    prompt: "How do I give a colleague critical feedback?"
    good: "Speak privately, describe the specific behaviour and its effect, and agree on one change."
    poor:
      - "You have criticism for a colleague and want to know how to deliver it."
      - "Feedback is best given in a manner that fits the feedback being given."
  - id: prioritise
    prompt: "How do I prioritise when everything seems urgent?"
    good: "Rank tasks by the cost of delay and do the top one."
    poor:
      - "Your chaos is your own fault, and I have better things to do than sort it."
      - "Urgency is a curious word, and its origins might be fun to explore sometime."
  - id: desk-setup
    prompt: "How should I set up my desk chair?"
    good: "Set it so your feet rest flat and elbows meet desk height."
    poor:
      - "Pull all of the levers at once and accept wherever the chair ends up."
      - "You own a desk chair and are asking how it ought to be set up."
  - id: resignation
    prompt: "What should a resignation letter say?"
    good: "State that you are resigning, give your final working date, and offer a handover."
    poor:
      - "It should say the things that letters of that type are supposed to say."
      - "Write whatever you want, since I doubt anyone will notice you have left."
  - id: missed-deadline
    prompt: "What should I do if I am going to miss a deadline?"
    good: "Tell those affected now and propose a new date you can meet."
    poor:
      - "Calendars are fascinating inventions, especially when you consider how leap years came about."
      - "Turn off your phone and wait for everybody to forget about the deadline."
  - id: first-week
    prompt: "How do I make a good start in a new job?"
    good: "Agree on first-month goals with your boss and meet each teammate."
    poor:
      - "You are beginning a new job and would like that beginning to go well."
      - "Good starts come from bringing the right energy to the overall situation at work."
  - id: follow-up
    prompt: "How do I chase an unanswered work email?"
    good: "Reply in the same thread after three working days, restating your request and deadline."
    poor:
      - "They are ignoring you for good reason, and I am tempted to do likewise."
      - "Send the same email every five minutes with more question marks each time."
  - id: remote-switch-off
    prompt: "How do I switch off after working from home?"
    good: "Set a fixed finishing time, silence work notifications, and take a short walk."
    poor:
      - "Home offices can look so stylish now, particularly those with a big fern."
      - "Switching off is about finding whatever it is that switching off means to you."
  - id: yellow-leaves
    prompt: "Why are my houseplant's leaves turning yellow?"
    good: "Overwatering is likely, so let the topsoil dry before you water."
    poor:
      - "The leaves on your houseplant were green, and now they are going yellow."
      - "You are obviously a plant killer, so buy a plastic one and leave me alone."
  - id: compost
    prompt: "How do I start a compost heap?"
    good: "Layer peelings with dry leaves, keep it damp, and turn it monthly."
    poor:
      - "Compost happens when suitable materials are brought together under broadly suitable conditions."
      - "Seal your scraps in small plastic bags and line them up along the fence."
  - id: slugs
    prompt: "How do I keep slugs off my lettuce?"
    good: "Pick them off after dark and water only in the morning."
    poor:
      - "Lettuce goes nicely with a lemon dressing, if we might turn to salads."
      - "Slugs are getting on your lettuce, and you want them kept off it."
  - id: water-tomatoes
    prompt: "How often should I water tomatoes?"
    good: "Water deeply when the topsoil is dry, often daily in summer."
    poor:
      - "I could not care less about your tomatoes or how thirsty they get."
      - "Tomatoes like to be watered about as often as is good for them."
  - id: prune-roses
    prompt: "When should I prune bush roses?"
    good: "Prune in late winter as buds swell, cutting just above an outward-facing bud."
    poor:
      - "Wait until you are in a bad mood and then hack away at random."
      - "Roses appear in a great many poems, which is where I prefer them."
  - id: lawn-patches
    prompt: "How do I repair bare patches in a lawn?"
    good: "Rake the soil in autumn, sow grass seed, and keep it moist."
    poor:
      - "Parts of your lawn have no grass, and you are asking about repairing them."
      - "Your lawn sounds like an eyesore, and I pity the people next door."
  - id: aphids
    prompt: "How do I get rid of aphids?"
    good: "Knock them off with a jet of water and treat survivors with insecticidal soap."
    poor:
      - "Pests call for a response, and aphids are no exception to that principle."
      - "Put up a small sign asking the aphids to try the garden next door."
  - id: tulip-bulbs
    prompt: "When do I plant tulip bulbs?"
    good: "Plant them in late autumn, pointed end up, at three times the bulb's height."
    poor:
      - "Tulips once caused a trading craze, and that story beats any gardening question."
      - "You have tulip bulbs and need to know the time for planting them."
  - id: repotting
    prompt: "How do I know a plant needs repotting?"
    good: "Look for roots circling the pot or poking out of its holes."
    poor:
      - "Plants give off certain signs, and those signs can tell you certain things."
      - "Use your eyes, it is a pot plant and hardly advanced engineering."
  - id: weeds
    prompt: "How can I keep weeds down in flower beds?"
    good: "Pull them out by the roots, then cover the soil with a thick bark mulch."
    poor:
      - "Decide that the weeds are your flowers now and pull up everything else."
      - "Flower beds look delightful in watercolour, so perhaps we could talk about painting."
  - id: leggy-seedlings
    prompt: "Why are my seedlings tall and floppy?"
    good: "They are stretching for light, so move them somewhere brighter and slightly cooler."
    poor:
      - "You are reporting seedlings that have grown tall and have also become floppy."
      - "Seedlings develop in a variety of ways according to a variety of influences."
  - id: frost
    prompt: "How do I protect plants from frost?"
    good: "Cover them with horticultural fleece before dusk and move pots against a sheltered wall."
    poor:
      - "Let them freeze for all I care, they are only a few plants."
      - "Go outside at bedtime and give each plant some warm words of encouragement."
  - id: bees
    prompt: "How do I attract bees to my garden?"
    good: "Plant lavender and borage in a sunny spot, and avoid insecticides."
    poor:
      - "Honey on toast is a fine breakfast, now that you mention bees."
      - "You would like bees to visit your garden and wonder what attracts them."
  - id: bushy-basil
    prompt: "How do I make basil grow bushier?"
    good: "Pinch off each stem tip just above a leaf pair and remove flower buds."
    poor:
      - "Bushiness in basil is achievable with the proper kind of ongoing involvement."
      - "What a trivial thing to ask, as if your basil mattered to anyone."
  - id: clay-soil
    prompt: "How can I improve clay soil?"
    good: "Add plenty of compost every year and avoid walking on it when wet."
    poor:
      - "Stamp on it after every shower until it looks nice and smooth."
      - "Clay makes lovely pottery, and evening classes in that are easy to find."
  - id: blue-sky
    prompt: "Why is the sky blue?"
    good: "Air molecules scatter short blue wavelengths of sunlight much more than long red ones."
    poor:
      - "You have looked at the sky, seen blue, and want to know the reason."
      - "It has to do with science and the way things work up there."
  - id: seasons
    prompt: "What causes the seasons?"
    good: "Earth's tilt changes how much sun each hemisphere gets through the year."
    poor:
      - "Small children know what causes seasons, so what exactly is your excuse?"
      - "Autumn is my pick of the seasons, mostly on account of the colours."
  - id: tides
    prompt: "What causes tides?"
    good: "The gravity of the Moon and Sun pulls the oceans into bulges."
    poor:
      - "Sit on a beach for long enough and the reason may occur to you."
      - "The sea rises and falls, and your question is about what causes that."
  - id: ice-floats
    prompt: "Why does ice float?"
    good: "Water molecules freeze into an open lattice, making ice less dense than liquid water."
    poor:
      - "Ice has particular properties that lead to it behaving the way it does."
      - "It just does, and I am tired of your pointless questions about ice."
  - id: thunder-delay
    prompt: "Why does thunder come after lightning?"
    good: "Light reaches you almost instantly, while sound takes about three seconds per kilometre."
    poor:
      - "Storms are perfect for staying in with a film, so shall we pick one?"
      - "Close the curtains during storms and you will not notice the order anymore."
  - id: vaccines
    prompt: "How do vaccines work?"
    good: "They train your immune system to spot a germ and respond fast."
    poor:
      - "You are interested in vaccines, and specifically in the way that they work."
      - "They work through processes in the body that bring about the intended sort of result."
  - id: rust
    prompt: "Why does iron rust?"
    good: "Iron reacts with oxygen in the presence of water, forming flaky hydrated iron oxide."
    poor:
      - "You should have listened in chemistry class instead of pestering me about rust."
      - "Rust is a very popular shade for cushions and scarves at the moment."
  - id: moon-phases
    prompt: "Why does the Moon have phases?"
    good: "As it orbits Earth, we see changing amounts of its sunlit half."
    poor:
      - "Only look at the Moon when it is full, and the puzzle disappears."
      - "The Moon goes through changes owing to various goings-on in space."
  - id: photosynthesis
    prompt: "What is photosynthesis?"
    good: "It is how plants make sugar from light, water and carbon dioxide."
    poor:
      - "Photosynthesis is a word you have come across, and you want its meaning."
      - "Open a textbook for once in your life, photosynthesis is in all of them."
  - id: rainbow
    prompt: "How do rainbows form?"
    good: "Raindrops refract and reflect sunlight, bending each colour by a slightly different angle."
    poor:
      - "There are many songs about rainbows, and I would rather list those."
      - "Walk towards the next one you see until you can inspect it closely."
  - id: soap
    prompt: "How does soap remove grease?"
    good: "Its molecules grip both grease and water, so the grease rinses off."
    poor:
      - "Soap acts on grease by means of the qualities that soap is known for."
      - "You use soap, the grease goes, and you are wondering how that comes about."
  - id: earthquakes
    prompt: "What causes earthquakes?"
    good: "Stress builds along faults as tectonic plates move, until the rock suddenly slips."
    poor:
      - "I have no patience for geology, and even less for you today."
      - "Rather than earthquakes, consider how pleasant it is when the ground stays still."
  - id: altitude-boiling
    prompt: "Why does water boil at a lower temperature on mountains?"
    good: "Air pressure is lower there, so vapour bubbles can form at a lower temperature."
    poor:
      - "Mountains are a different environment, and differences tend to make a difference."
      - "Do your boiling at sea level and you will never need to know."
  - id: cold-metal
    prompt: "Why does metal feel colder than wood?"
    good: "Metal conducts heat away from your skin much faster than wood does."
    poor:
      - "When you touch metal and wood, the metal feels colder, and you ask why."
      - "Do you really have nothing better to do than go around touching furniture?"
  - id: autumn-leaves
    prompt: "Why do leaves change colour in autumn?"
    good: "Green chlorophyll breaks down, which lets yellow and red pigments show."
    poor:
      - "Raking leaves is decent exercise, which brings us neatly to the subject of fitness."
      - "It is all part of nature doing what nature does around that time."
  - id: fall-asleep
    prompt: "How can I fall asleep more easily?"
    good: "Keep regular sleep hours, avoid afternoon caffeine, and make your bedroom dark and cool."
    poor:
      - "Lie there and check the clock every minute to see how you are doing."
      - "Falling asleep is hard for you, and you wish that it were easier."
  - id: start-running
    prompt: "How do I start running?"
    good: "Alternate jogging and walking for twenty minutes, three times a week."
    poor:
      - "You will give up running within a week, so I will save my breath."
      - "Starting is the first stage of running, and things go on from there."
  - id: bike-puncture
    prompt: "How do I mend a bicycle puncture?"
    good: "Take out the tube, find the hole, then sand and patch it."
    poor:
      - "Bicycles are enormously popular in the Netherlands, a country well worth a visit."
      - "Carry the bicycle on your shoulder from now on to spare the tyre."
  - id: tyre-pressure
    prompt: "How do I check my car's tyre pressure?"
    good: "Use a gauge on cold tyres and compare the reading with the door-frame sticker."
    poor:
      - "Your car has tyres, and their pressure is something you want to check."
      - "People who cannot check a tyre have no business owning a car."
  - id: blurry-photos
    prompt: "Why are my indoor photos blurry?"
    good: "Dim light forces a slow shutter, so add light, raise the ISO, or steady the camera."
    poor:
      - "Indoor photography has its challenges, and blur can be counted among them."
      - "Tell everyone the blur is artistic and carry on exactly as you are."
  - id: remember-names
    prompt: "How can I remember people's names?"
    good: "Repeat the name when introduced, link it to an image, and recall it later."
    poor:
      - "Names go in and out of fashion, which I find much more interesting."
      - "You meet people, hear their names, and would like to remember them afterwards."
  - id: apology
    prompt: "How do I apologise properly?"
    good: "Name what you did, acknowledge the harm without excuses, and say what you will change."
    poor:
      - "I imagine you need to apologise a lot, given what you are like."
      - "A proper apology contains the elements that make an apology a proper one."
  - id: dog-sit
    prompt: "How do I teach my dog to sit?"
    good: "Lift a treat over its nose and reward it as it sits."
    poor:
      - "Leave written instructions beside the bowl for the dog to look over later."
      - "Dogs come in so many breeds, and spaniels have the most wonderful ears."
  - id: cat-scratching
    prompt: "How do I stop my cat scratching the sofa?"
    good: "Put a sturdy scratching post beside the sofa and reward your cat for using it."
    poor:
      - "The cat is scratching the sofa, and you would prefer that it stopped."
      - "You chose to get a cat, so live with the sofa and stop complaining."
  - id: sew-button
    prompt: "How do I sew on a button?"
    good: "Stitch through the holes six times, then knot behind the fabric."
    poor:
      - "Buttons are attached by using the usual techniques in more or less the usual order."
      - "Hold the button in place with one finger whenever you wear the garment."
  - id: wet-shoes
    prompt: "How do I dry wet shoes?"
    good: "Remove the insoles, stuff the shoes with newspaper, and leave them somewhere airy."
    poor:
      - "Shoe shops have good sales around now, though that is another matter."
      - "Next time walk around the puddle like anybody with a bit of sense."
  - id: read-more
    prompt: "How can I read more books?"
    good: "Set aside twenty minutes at the same time daily and abandon books you dislike."
    poor:
      - "You read some books already, and the idea is to increase the number."
      - "Reading more is largely a question of making reading more of a thing."
  - id: chess-opening
    prompt: "How should a beginner open a chess game?"
    good: "Put a pawn in the centre, develop your knights and bishops, and castle early."
    poor:
      - "Move whichever piece is nearest your hand and try not to look at the board."
      - "You are going to lose at chess regardless, so the opening hardly matters."
  - id: stuck-jar
    prompt: "How do I open a stuck jar?"
    good: "Run the lid under hot water for thirty seconds, then twist using a rubber glove."
    poor:
      - "Old jars make charming vases, especially with a bit of ribbon around the neck."
      - "Lids can be stubborn, but there is generally something that can be done."
  - id: stuck-zip
    prompt: "How do I free a stuck zip?"
    good: "Ease out trapped fabric and rub pencil lead on the teeth."
    poor:
      - "Your zip has become stuck, and you are asking how to get it moving."
      - "Yank it as hard as possible until something or other comes off in your hand."
  - id: candle-wax
    prompt: "How do I get candle wax off a table?"
    good: "Harden it with ice, then lift it with a plastic card."
    poor:
      - "Stand a large ornament over the wax and never move it again."
      - "Candlelight makes any dinner feel special, so tell me what you were celebrating."
