# The English that the reference engine knows: for each class, phrases with commas between them. Regular
# endings and contractions need no entry of their own. The longest phrase wins.

# The speaker does not stand behind the statement.
hedge: >-
  should, ought, may, might, could, would, maybe, perhaps, possibly, possible, probably, probable, likely, unlikely,
  presumably, potentially, hopefully, ideally, realistically, optimistically, tentative, tentatively, provisional,
  provisionally, preliminary, indicative, nominally, apparently, reportedly, allegedly, supposedly, hope, hopeful, expect, expectation,
  anticipate, aim, plan, intend, intention, intent, try, tries, attempt, endeavour, endeavor, strive, target, goal, ambition,
  forecast, foresee, predict, projected to, projection, estimate, guess, reckon, think, believe, belief, suppose, suspect, imagine, feel, seem,
  appear, look like, looks, look to, confident, optimistic, on track, on course, on pace, in principle, in theory, on paper, draft, ballpark,
  pencil, penciled in, working towards, working toward, working to, working on, shooting for, best effort, best efforts, our best,
  best case, all we can, what we can, good chance, chance, doable, feasible, achievable, realistic, within reach, fingers crossed,
  touch wood, with luck, with any luck, all being well, all going well, as things stand, as it stands, for now, at this stage, rumour, rumor,
  heard, hear that, word is, are told, consider, inclined, lean, minded to, uncertain, unsure, not sure, doubt, risk, slip, unconfirmed, unverified,
  tbc, tbd, to be confirmed, to be decided, not yet, not final, not firm, not binding, non-binding, not a commitment, no commitment,
  not a promise, no promise, no guarantee, not guaranteed, not a guarantee, not promise, not guarantee, not commit, not confirm, not confirmed,
  without commitment, without obligation, no obligation, without prejudice, not hold us, not hold me, not quote me, not set in stone, reserve the right,
  for discussion, planning purposes, will confirm, will see, will let you know, come back to you, get back to you, no reason why, no reason we, not see why,
  eta, typically, usually, normally, tend to
# The statement holds only if something else does.
condition: >-
  if, unless, assume, assumption, provided, providing, as long as, so long as, subject to, conditional, on condition, on the condition,
  contingent, depend, dependent, reliant, rely, relies, hinge, rests on, rides on, pending, await, waiting, barring, bar any, permitting, allowing, willing, once, when,
  whenever, as soon as, the moment, in the event, in case, on the basis, on the understanding, on the proviso, proviso, caveat, supposing, presuming, given that,
  except, save for, short of, absent, failing, only after, still need, still have to, still has to, has to, have to, needs to, need to, must first, sign-off, signs off, approval
contrast: but, however, although, though, whereas, yet, otherwise
negation: >-
  not, no, never, neither, nor, none, nothing, unable, impossible, decline, reject, refuse, deny, denies, denied, false, untrue, incorrect, wrong, no longer,
  fail to, invalid, suspended, disregard, ignore
# What follows is an old or a wrong value.
displaces: not, no longer, instead of, rather than, down from, up from, previously, formerly, used to be, in place of
# What follows is no exact value.
approximates: about, around, roughly, approximately, approx ., circa, nearly, almost, some, ~, close to, in the region of, somewhere
# Words that perform a commitment, and words that make one only in a sentence that holds nothing else.
commits: >-
  offer, accept, acceptance, agree, agreement, confirm, confirmation, commit, commitment, undertake, guarantee, promise, pledge, quote, quotation,
  purchase order, hereby, firm, binding, deal, go ahead, proceed, propose, proposal, counter, counteroffer, sign, approve, place the order, place an order,
  we order, are ordering, book, locked in, you have our word, count on, consider it, consider this, would like to order, would like to offer,
  would like to accept, would like to confirm, would be happy to, would be pleased to, would be glad to, take you up
states: >-
  will, shall, yes, ok, okay, fine, done, works for us, good to go, order, take, make it, valid until, open until, per unit, apiece, each,
  can supply, can do, happy to, pleased to, glad to, prepared to, ready to, willing to, yours
retracts: >-
  withdraw, withdrawn, withdrew, withdrawal, revoke, revocation, retract, retraction, rescind, cancel, cancellation, annul, void, terminate, recall,
  pull, invalidate, no longer valid, no longer in force, no longer stands, no longer be relied, cease, struck off
# What follows is when a statement stops, or starts, to hold.
ends: >-
  until, till, til, through, thru, expire, expiry, expiration, lapse, ends, ending, end date, run out, ran out, runs to, ran to, run until, valid until, open until,
  valid to, valid up to, good to, good until, holds to, stands to, up to and including, cease, terminate, no longer valid, not valid after, not valid beyond,
  not after, void after, accept by, reply by, respond by, answer by, renewal, renew, recertification, closes
lasts: valid for, good for, open for, holds for, stands for, runs for, lasts, expires in, expires after, lapses in, lapses after, term of, validity
starts: from, since, effective, with effect, as of, as from, starting, start, begin, commence, issue, dated, granted, awarded, takes effect
confidential: confidential, confidence only, in confidence, internal, embargo, not for distribution, do not share, do not forward, secret, eyes only
speaker: we, our, ours, us, i, my
# A sentence with one of these speaks of the one before.
refers: >-
  this, that, these, those, it, above, all, everything, figure, number, date, timing, schedule, term, result, value, estimate, certificate, certification,
  registration, valid, validity, offer, quote, quotation, which, such
abbreviation: approx ., no ., ref ., incl ., excl ., ca ., vs ., e.g., i.e., mr ., ms ., dr ., ltd ., inc ., pcs .

# Rates, by their unit of time. A frequency or a capacity is a rate only where no period is named.
rate/day: per day, a day, each day, every day, / day
rate/week: per week, a week, each week, every week, / week, / wk, week in week out
rate/month: per month, a month, each month, every month, any month, any given month, / month, / mo, per calendar month, month after month, month on month, pcm, typical month, average month
rate/year: per year, a year, each year, every year, per annum, / year, / yr
frequency/day: daily
frequency/week: weekly
frequency/month: monthly
frequency/year: yearly, annual, annually
capacity: capacity, throughput, rate, capable, up to

# Other ways to say a field's value.
value/week: week, wk
value/day: day
value/month: month
value/year: year, yr
value/hour: hour, hr
value/usd: usd, $, us $, dollar, us dollar
value/eur: eur, €, euro
value/gbp: gbp, £, pound, sterling
value/demonstrated: demonstrate, proven, proved, achieve, sustain, attain, actual, actually, measured, observed, consistently, have produced, have run, have been producing, have been running
value/nameplate: nameplate, name plate, name-plate, rated at, rated for, rated capacity, design, installed, theoretical, theoretically, nominal, built for

# Phrases that only look like one of the above.
plain: >-
  no later than, not later than, no problem, no change, no changes, without change, without changes, no conditions, without conditions, no strings, no ifs,
  no further, without reservation, not hesitate, should you have, should you need, if you have any, if you have questions, if you need, if anything is unclear,
  let us know if, let me know if, any questions, look forward, looking forward, hope you are, hope this, hope all is, hope that helps, feel free,
  as planned, as expected, at once, once again, once more, would like to, no doubt, good to hear, glad to hear, test plan, looks good, no ., best regards, all the best
# The everyday words of a message that commits. Any other word in such a message is unexplained.
ordinary: >-
  a, an, the, and, or, of, to, for, at, by, on, in, into, with, as, per, before, within, under, is, are, am, be, been, being, was, were, have, has, had, do, does, can,
  you, your, their, they, them, here, there, so, then, now, also, both, same, full, exactly, total, one, only, just, instead, please, thank, thanks, regards, kind, best,
  dear, hi, hello, team, sincerely, cheers, great, good, very, much, well, sure, let, go, going, get, make, put, set, out, up, down, place, send, sent, ship, shipment,
  deliver, delivery, dispatch, supply, provide, run, complete, finish, hand, over, sell, buy, purchase, pay, receive, arrive, reach, need, want, require, due, latest, price, cost, unit,
  piece, pcs, item, part, quantity, qty, lot, batch, stated, written, listed, discussed, requested, specified, described, following, follows, below, attached, unchanged, original,
  letter, email, mail, message, note, reference, ref, re, po, contract, stand, hold, remain, open, formal, formally, officially, final, definitely, unconditionally, gladly,
  entirety, behalf, side, site, dock, door, warehouse, hands, acceptable, welcome, ahead, head, new, revised, smaller, lower, reduced, rest, else, other, what, like
