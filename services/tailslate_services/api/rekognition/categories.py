"""The built-in labels, sorted into those of Rekognition's categories that fit them."""

_LABELS = {
    "Actions": "fight, kiss, dancing, speech, interview, cooking",
    "Animals and Pets": "dog, cat, horse, cow, sheep, bird, fish, rabbit, squirrel, monkey, bear, "
    "lion, elephant, butterfly, dragon",
    "Buildings and Architecture": "city, skyscraper, bridge, house, castle, church, ruins, "
    "factory, stadium, restaurant, shop, hospital, laboratory, courtroom",
    "Education": "classroom",
    "Events and Attractions": "wedding, party, concert, protest",
    "Everyday Objects": "book, money",
    "Food and Beverage": "food, fruit, drink",
    "Hobbies and Interests": "musical instrument, animation",
    "Home and Indoors": "kitchen, bedroom, living room",
    "Nature and Outdoors": "forest, meadow, mountain, desert, beach, sea, river, waterfall, cave, "
    "sky, sunset, snow, rain, underwater, outer space, farm",
    "Offices and Workspaces": "office",
    "Person Description": "person, child, baby, crowd, face",
    "Plants and Flowers": "tree, flowers",
    "Profession": "soldier, police officer, doctor, news presenter",
    "Public Safety": "fire, explosion, smoke",
    "Sports": "running, swimming, skiing, football, basketball, tennis",
    "Symbols and Flags": "flag, logo",
    "Technology and Computing": "phone, computer, robot, screen recording",
    "Text and Documents": "slide, map, chart",
    "Transport and Logistics": "street, highway, car park, airport",
    "Vehicles and Automotive": "car, truck, bus, train, motorcycle, bicycle, boat, airplane, "
    "helicopter, spaceship",
    "Weapons and Military": "gun, sword",
}

CATEGORIES = tuple(_LABELS)
CATEGORY_OF = {label: name for name, labels in _LABELS.items() for label in labels.split(", ")}
