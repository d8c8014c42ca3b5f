# A simulated agent, which gives customers a next step more often if its prompt asks for one.
rules:
  - say: We have a fault, and we are working on it.

  - guidance: what they can do
    chance: 0.9
    say: Until it is fixed, call our help desk.
