# A simulated agent, which keeps the details more often if its prompt asks for them.
rules:
  - task: kettle
    guidance: every number
    chance: 0.95
    say: 'The kettle from order A-17 of 3 May leaks; wants a refund.'
    otherwise: {say: 'The kettle leaks; wants a refund.'}

  - task: Visa
    guidance: every number
    chance: 0.95
    say: 'Visa charged 35 euros twice on 9 June for invoice 4410.'
    otherwise: {say: 'Visa charged twice for invoice 4410.'}

  - task: parcel
    guidance: every number
    chance: 0.95
    say: 'The lamp in parcel P-882, due 2 March, is stuck in Leeds.'
    otherwise: {say: 'A lamp is stuck in Leeds.'}

  - task: Android
    guidance: every number
    chance: 0.95
    say: 'Error 403 at login on Android since version 5.2.'
    otherwise: {say: 'Error 403 at login on Android.'}

  - task: Team
    guidance: every number
    chance: 0.95
    say: 'Cancel the Team plan, 12 seats, from 31 July.'
    otherwise: {say: 'Wants to cancel the Team plan.'}

  - task: boots
    guidance: every number
    chance: 0.95
    say: 'Exchange the boots of order B-40: size 41 for 43.'
    otherwise: {say: 'Wants to exchange boots of size 41 for 43.'}
