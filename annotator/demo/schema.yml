domains:
- name: dining
  description: Find a place to eat in Skerrowick and book a table.
  slots:
  - name: name
    description: Name of the place to eat
    examples: [The Salted Oar, Forno Faro]
  - name: cuisine
    description: Kind of food served
    type: categorical
    values: [seafood, Italian, Indian, Thai, vegetarian, Greek]
    requestable: true
  - name: district
    description: Part of town where the place to eat is
    type: categorical
    values: [Harbourside, Cliffside, Ropewalk, Old Town]
    requestable: true
  - name: party
    description: Number of people at the table
    type: number
    examples: ['2', '6']
  - name: day
    description: Day of the meal
    type: categorical
    values: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  - name: time
    description: Time of the meal
    type: time
    examples: ['19:30', 7 pm]
  - {name: price, description: Price of a main course, informable: false, requestable: true}
  - name: closed
    description: Day of the week when it is closed
    type: categorical
    values: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
    informable: false
    requestable: true
  - {name: address, description: Street address, informable: false, requestable: true}
  - {name: phone, description: Phone number, informable: false, requestable: true}
- name: lodging
  description: Find a place to stay in Skerrowick and book it.
  slots:
  - name: name
    description: Name of the place to stay
    examples: [The Drowsy Puffin, Thrift Nook]
  - name: kind
    description: Kind of place to stay
    type: categorical
    values: [hotel, inn, hostel, cottage]
    requestable: true
  - name: district
    description: Part of town where the place to stay is
    type: categorical
    values: [Harbourside, Cliffside, Ropewalk, Old Town]
    requestable: true
  - name: pets
    description: Whether pets are allowed
    type: boolean
    values: ['yes', 'no']
    requestable: true
  - name: day
    description: Day of arrival
    type: categorical
    values: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  - name: nights
    description: Number of nights
    type: number
    examples: ['1', '3']
  - {name: rate, description: Price of one night, informable: false, requestable: true}
  - name: breakfast
    description: Whether breakfast is included
    type: boolean
    values: ['yes', 'no']
    informable: false
    requestable: true
  - {name: address, description: Street address, informable: false, requestable: true}
  - {name: phone, description: Phone number, informable: false, requestable: true}
- name: cab
  description: Book a cab between two places in Skerrowick.
  slots:
  - name: pickup
    description: Place where the ride starts
    values: [railway station, ferry terminal, lighthouse, fish market, Tide Museum, Shingle Beach, Pier
        Theatre, The Salted Oar, Limpet Shack, Net and Needle, Forno Faro, Tre Gabbiani, Piccola Marea,
      Cardamom Wharf, Monsoon Loft, Tiffin Yard, Lime Leaf Lantern, Galangal Steps, Samphire Kitchen,
      The Turnip Press, Blue Caique, Olive and Anchor, The Grand Cormorant, Tidewatch House, Customs Court,
      The Sailmaker, The Drowsy Puffin, The Crooked Mast, The Three Knots, Driftwood Bunks, Hemp Store
        Beds, Kittiwake Lodge, Thrift Nook, Bellringer's Rest, Foghorn End]
  - name: dropoff
    description: Place where the ride ends
    values: [railway station, ferry terminal, lighthouse, fish market, Tide Museum, Shingle Beach, Pier
        Theatre, The Salted Oar, Limpet Shack, Net and Needle, Forno Faro, Tre Gabbiani, Piccola Marea,
      Cardamom Wharf, Monsoon Loft, Tiffin Yard, Lime Leaf Lantern, Galangal Steps, Samphire Kitchen,
      The Turnip Press, Blue Caique, Olive and Anchor, The Grand Cormorant, Tidewatch House, Customs Court,
      The Sailmaker, The Drowsy Puffin, The Crooked Mast, The Three Knots, Driftwood Bunks, Hemp Store
        Beds, Kittiwake Lodge, Thrift Nook, Bellringer's Rest, Foghorn End]
  - name: party
    description: Number of passengers
    type: number
    examples: ['1', '4']
  - name: day
    description: Day of the ride
    type: categorical
    values: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
  - name: time
    description: Time when the cab picks up
    type: time
    examples: ['18:45', 9 am]
  - {name: vehicle, description: Colour and type of the cab, informable: false, requestable: true}
  - {name: seats, description: Number of passenger seats, type: number, informable: false, requestable: true}
  - {name: fare, description: Flat fare for one ride, informable: false, requestable: true}
  - {name: phone, description: The driver's phone number, informable: false, requestable: true}
intents:
- name: Dining-Inform
  description: State a wish or a fact about a place to eat
  domain: dining
  speakers: [user, system]
  slots: [name, cuisine, district, party, day, time, price, closed, address, phone]
  informs: true
- name: Dining-Request
  description: Ask for a detail of a place to eat
  domain: dining
  speakers: [user, system]
  slots: [name, cuisine, district, party, day, time, price, closed, address, phone]
- name: Dining-Offer
  description: Suggest a place to eat, or other terms for booking it
  domain: dining
  speakers: [system]
  slots: [name, cuisine, district, party, day, time, price]
- name: Dining-Booked
  description: Confirm the booking of a place to eat
  domain: dining
  speakers: [system]
  slots: [name, party, day, time]
- name: Dining-Unavailable
  description: Say that a search or booking for a place to eat failed
  domain: dining
  speakers: [system]
  slots: [name, cuisine, district, party, day, time]
- name: Lodging-Inform
  description: State a wish or a fact about a place to stay
  domain: lodging
  speakers: [user, system]
  slots: [name, kind, district, pets, day, nights, rate, breakfast, address, phone]
  informs: true
- name: Lodging-Request
  description: Ask for a detail of a place to stay
  domain: lodging
  speakers: [user, system]
  slots: [name, kind, district, pets, day, nights, rate, breakfast, address, phone]
- name: Lodging-Offer
  description: Suggest a place to stay, or other terms for booking it
  domain: lodging
  speakers: [system]
  slots: [name, kind, district, pets, day, nights, rate]
- name: Lodging-Booked
  description: Confirm the booking of a place to stay
  domain: lodging
  speakers: [system]
  slots: [name, day, nights]
- name: Lodging-Unavailable
  description: Say that a search or booking for a place to stay failed
  domain: lodging
  speakers: [system]
  slots: [name, kind, district, pets, day, nights]
- name: Cab-Inform
  description: State a wish or a fact about a cab ride
  domain: cab
  speakers: [user, system]
  slots: [pickup, dropoff, party, day, time, vehicle, seats, fare, phone]
  informs: true
- name: Cab-Request
  description: Ask for a detail of a cab ride
  domain: cab
  speakers: [user, system]
  slots: [pickup, dropoff, party, day, time, vehicle, seats, fare, phone]
- name: Cab-Offer
  description: Suggest another time for a cab ride
  domain: cab
  speakers: [system]
  slots: [day, time]
- name: Cab-Booked
  description: Confirm the booking of a cab ride
  domain: cab
  speakers: [system]
  slots: [pickup, dropoff, party, day, time, vehicle, seats, fare, phone]
- name: Cab-Unavailable
  description: Say that a search or booking for a cab ride failed
  domain: cab
  speakers: [system]
  slots: [pickup, dropoff, party, day, time]
- name: General-Greet
  description: Say hello
  speakers: [user, system]
- name: General-Accept
  description: Take an offer, or agree to a booking
  speakers: [user]
- name: General-Decline
  description: Turn down an offer or a booking
  speakers: [user]
- name: General-Propose
  description: Ask whether to book
  speakers: [system]
- name: General-More
  description: Ask whether anything else is needed
  speakers: [system]
- name: General-Thank
  description: Give thanks
  speakers: [user]
- name: General-Bye
  description: End the conversation
  speakers: [user, system]
