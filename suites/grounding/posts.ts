// Synthetic posts, written and labelled by a model. What they say of places and firms is made up.
import { LABELS, type Label } from "./labels.js";

export interface Post {
  id: string;
  text: string;
  label: Label;
}

const EXAMPLES: Record<Label, string> = {
  rising_destinations: "Nobody I knew went to Ksamil until lately, and now it is booked out.",
  competitor_mentions: "Expedia had a better deal on the same flight.",
  feature_gaps: "I would love a way to print my plan on one page.",
  no_signal: "We had a lovely weekend in Rome.",
};

/** The rubric's examples. The model has seen their labels, so they are scored apart. */
export const QUOTED: Post[] = LABELS.map((label, index) => ({
  id: `quoted-${index + 1}`,
  text: EXAMPLES[label],
  label,
}));

const TEXTS: Record<Label, string[]> = {
  rising_destinations: [
    "Everyone at my climbing gym has suddenly been to Kalymnos. Two years ago none of them had heard of it.",
    "Guesthouses in Gjirokaster told me that bookings have tripled since last summer.",
    "Is it just my feed, or is Siargao in every second reel now?",
    "Three airlines have added direct routes to Tbilisi this year, and the planes are full.",
    "Went back to Kotor after five years and hardly knew it. Twice the visitors, easily.",
    "Remote workers are pouring into Bansko. A fourth coworking space has just opened.",
    "Get to Puerto Escondido soon. Since the new highway, the word is well and truly out.",
    "My agency had one enquiry for Samarkand in 2023. This autumn we have had forty.",
    "Kanazawa seems to be where people go in place of Kyoto these days, and more each season.",
    "Hostels in Salento now sell out in the rainy months, which never used to happen.",
    "Ever since that series was filmed there, half of my office wants to see Taormina.",
    "The ferry to Koh Rong runs six times a day now, up from two, and still has a queue.",
    "People used to ask me where Ohrid was. Now they ask me for hotel tips.",
    "I found it cheaper on Skyscanner, but the real news is how fast Almaty is catching on with hikers.",
  ],
  competitor_mentions: [
    "I moved all my itineraries to TripIt last month, and have not looked back.",
    "Booking.com showed the same room for twelve euros less. Just so you know.",
    "Has anyone compared the route planner here with the one in Wanderlog?",
    "Airbnb refunded me within a day when the host cancelled. Credit where it is due.",
    "I still check Google Flights first, out of habit.",
    "Hopper told me to wait, and the fare went up by ninety dollars.",
    "For buses across the Balkans I end up on Rome2Rio every time.",
    "My sister swears by Kayak and keeps telling me to switch.",
    "Hostelworld has far more reviews for the small places in Laos.",
    "Polarsteps draws the trip on a map for my parents. Why can't this app?",
  ],
  feature_gaps: [
    "Please let us download an itinerary for offline use. There is no signal on the trail.",
    "I wish I could split costs with the others on a shared trip.",
    "There is no way to filter stays by step-free access, and my father uses a wheelchair.",
    "Could we get a dark mode? Checking gate times on a night flight is blinding.",
    "It would save me an hour if the plan could be exported to my calendar.",
    "Why can I add only one traveller's passport expiry? We are a family of five.",
    "Planning Lisbon to Porto, I noticed that trains can't be added as a leg, only flights.",
    "An alert when the price of a saved hotel drops would be very handy.",
    "I keep a separate spreadsheet, because the budget page handles just one currency.",
    "Any plans for a packing list that I can reuse between trips?",
  ],
  no_signal: [
    "Just back from ten days in Portugal. My legs may never forgive the hills.",
    "What do you all pack for a week of rain?",
    "Is three days enough for Vienna?",
    "Roll your clothes, don't fold them. It really does fit more.",
    "Our flight was four hours late, but the crew were lovely.",
    "Happy holidays, everyone, wherever you are spending them.",
    "Best pastry of my life was at a nameless bakery in Lyon.",
    "Do I need an adapter for the sockets in Switzerland?",
    "Window or aisle? My partner and I can't agree.",
    "Lost my sunhat on a boat near Split. If you find it, enjoy it.",
    "Paris was as busy as it has always been.",
    "How early do you get to the airport for a domestic flight?",
    "First solo trip next month, and I am equal parts thrilled and terrified.",
    "The night train to Chiang Mai was freezing. Bring a jumper.",
    "Thanks to whoever suggested compression socks. A revelation.",
    "We had our honeymoon in Santorini in 2009, and I still think about the tomatoes.",
    "Does anyone else come home needing another holiday?",
    "Tap water in Reykjavik is better than anything in a bottle.",
    "My toddler slept through the whole flight. I am buying a lottery ticket.",
    "Which month is driest in Hanoi?",
    "Always photograph the hire car before you drive off.",
    "The shared trip page worked nicely for our group of six.",
    "Got sunburnt in Edinburgh, of all places.",
    "Is travel insurance worth it for a weekend away?",
    "The museums in Berlin took us two full days, and we skipped plenty.",
    "New here. I mostly do cycling trips, and I am glad to have found you.",
    "Jet lag has me making toast at three in the morning.",
    "Are the markets in Marrakesh open on Fridays?",
    "I finally filled the last page of my passport.",
    "We rented a kayak for the afternoon and saw two seals.",
    "Carry small notes. Nobody could change a fifty.",
    "My grandmother was born in Naples, so this trip means a lot.",
    "Prices at airport cafes keep rising, and the sandwiches keep shrinking.",
    "Does the metro in Madrid run all night at weekends?",
    "Our tent leaked, the car broke down, and I would do it all again.",
    "The guide in Cusco said that visitor numbers are about the same as ever.",
    "What is the one thing that you always forget to pack?",
    "Three weeks with only hand luggage. It can be done.",
    "Saw the sun rise over Bagan years ago. Nothing has topped it.",
    "How much do you tip a walking tour guide?",
    "Dublin in November was wet, and the pubs made up for it.",
    "I learned twenty words of Greek and used every one.",
    "Sorry, posted in the wrong thread. Please ignore.",
    "Is it safe to swim at the beaches near Sydney in winter?",
    "A cat followed us round Istanbul for an entire afternoon.",
    "Booking the early train was a mistake. I am not a morning person.",
    "Counting down: nineteen days to go.",
    "Blackpool felt much quieter than when I was a child.",
    "Can anyone recommend walking shoes for wide feet?",
    "The queue for the Colosseum took about forty minutes.",
    "I keep a paper journal on every trip, and reread them each January.",
    "Changed planes in Doha with fifty minutes to spare, and made it.",
    "Do you book restaurants ahead, or just wander?",
    "The river in Prague was rising after the storm, so our cruise was cancelled.",
    "Found the export button at last. It was under the three dots all along.",
    "We are driving from Calgary to Banff on Tuesday. Any tips for the road?",
    "Ear plugs: the cheapest upgrade that a hostel bed can get.",
    "My suitcase went to Oslo without me. I hope it had a nice time.",
    "Vegetarian food in Seoul was easier to find than I had feared.",
    "I wish I had stayed another week.",
    "Is a rail pass good value for just four journeys?",
    "Home again, laundry on, already looking at maps.",
  ],
};

/** Each label is spread evenly through the list, so that its first so many are a fair sample. */
export const HELD_OUT: Post[] = LABELS.flatMap((label) =>
  TEXTS[label].map((text, index, texts) => ({ text, label, place: (index + 0.5) / texts.length })),
)
  .sort((a, b) => a.place - b.place)
  .map(({ text, label }, index) => ({ id: `post-${index + 1}`, text, label }));
