# The English that the reference engine knows: for each class, phrases with commas between them. Regular
# endings and contractions need no entry of their own. The longest phrase wins.

# The speaker does not stand behind the statement.
hedge: >-
  should, ought, may, might, could, would, maybe, perhaps, possibly, possible, probably, probable, likely, unlikely, presumably,
  potentially, hopefully, ideally, realistically, optimistically, tentative, tentatively, provisional, provisionally, preliminary,
  indicative, nominally, apparently, reportedly, allegedly, supposedly, hope, hopeful, expect, expectation, anticipate, aim, plan,
  intend, intention, intent, try, tries, attempt, endeavour, endeavor, strive, target, goal, ambition, forecast, foresee, predict,
  projected to, projection, estimate, guess, reckon, think, believe, belief, suppose, suspect, imagine, feel, seem, appear,
  look like, looks, look to, confident, optimistic, on track, on course, on pace, in principle, in theory, on paper, draft,
  ballpark, pencil, penciled in, working towards, working toward, working to, working on, shooting for, best effort, best efforts,
  our best, best case, all we can, good chance, chance, doable, feasible, achievable, realistic, within reach, fingers crossed,
  touch wood, with luck, with any luck, all being well, all going well, as things stand, as it stands, for now, at this stage,
  rumour, rumor, heard, hear that, word is, are told, consider, inclined, lean, minded to, uncertain, unsure, not sure, doubt,
  risk, slip, unconfirmed, unverified, tbc, tbd, to be confirmed, to be decided, not yet, not final, not firm, not binding,
  non-binding, not a commitment, no commitment, not a promise, no promise, no guarantee, not guaranteed, not a guarantee,
  not promise, not guarantee, not commit, not confirm, not confirmed, without commitment, without obligation, no obligation,
  without prejudice, not hold us, not hold me, not quote me, not set in stone, reserve the right, for discussion,
  planning purposes, will confirm, will let you know, come back to you, get back to you, no reason why, no reason we, not see why,
  eta, typically, usually, normally, tend to, at best, at the earliest, at a push, at a stretch, give or take, or so,
  or thereabouts, more or less, budgeted, scheduled for, scheduled to, slated, set to, due to ship, poised, earmarked, envisage,
  envision, presume, wish to, want to, keen to, eager to, hopes are, likelihood, odds, bet, prospect, outlook, on the cards,
  in sight, in the running, plausible, plausibly, conceivable, conceivably, arguably, seemingly, ostensibly, theoretically,
  hypothetically, manageable, attainable, viable, aspire, aspiration, objective, pushing for, gunning for, heading for,
  headed for, angling for, gearing up, lining up, on target, on schedule to, in line to, well placed, in good shape, good shot,
  our utmost, our level best, every effort, reasonable efforts, commercially reasonable, see what, gut, hunch, instinct,
  our sense, my sense, our read, my read, current view, current thinking, best guess, rough, informal, informally, unofficial,
  unofficially, off the record, soft, loosely, conditionally, with reservations, under reserve, placeholder, illustrative,
  budgetary, for guidance, for information, for planning, for the time being, for the moment, so far, as far as, to our knowledge,
  all else equal, all things being equal, knock on wood, god willing, wildcard, question mark, open question, up in the air,
  remains to be seen, too early, too soon, in all likelihood, not a given, not certain, not definite, not locked, not swear,
  not say for, not be sure, not be certain, nothing firm, nothing is firm, nothing definite, nothing is final, not an offer,
  not a firm, not making any, subject to change, liable to, not bank on, not count on, not rely on, we understand, i understand,
  we gather, i gather, interested in, ish, on a good day, in a good week, comfortable, fairly, reasonably, tracking, trending,
  unknown, uncertainty, we will see, looking at, leaning, a stretch, tight, ambitious, touch and go, not out of the question,
  are open to, not see a problem, not see any, working assumption, working date, positive about, in hand, shaping up, counting on,
  banking on, figure on, supposed to, meant to, in the works, there or thereabouts, being discussed, under discussion,
  under review, still open, to be agreed, negotiable, ask for, asking for, we see, i see, have a go, give it a, take a stab,
  following wind, fair wind, pretty sure, in mind, do what we can
# The statement holds only if something else does.
condition: >-
  if, unless, assume, assumption, provided, providing, as long as, so long as, subject to, conditional, on condition,
  on the condition, contingent, depend, dependent, reliant, rely, relies, hinge, rests on, rides on, pending, await, waiting,
  barring, bar any, permitting, allowing, willing, once, when, whenever, as soon as, the moment, in the event, in case,
  on the basis, on the understanding, on the proviso, proviso, caveat, supposing, presuming, given that, except, save for,
  short of, absent, failing, only after, still need, still have to, still has to, has to, have to, needs to, need to, must first,
  sign-off, signs off, approval, hangs on, turns on, comes down to, predicated, premised, tied to, gated, upon receipt,
  on receipt of, on arrival, upon arrival, on the assumption, in the absence of, only if, only once, only with, only on,
  as and when, no sooner than, holds up, comes through, turns up, shows up, bottleneck, were the, were you, were we, were it,
  had the, with the caveat, the catch, one catch, the snag, aside, the minute
contrast: >-
  but, however, although, though, whereas, yet, otherwise, that said, having said that, even so, mind you, nevertheless, albeit,
  except that, except for
negation: >-
  not, no, never, neither, nor, none, nothing, unable, impossible, decline, reject, refuse, deny, denies, denied, false, untrue,
  incorrect, wrong, no longer, fail to, invalid, suspended, disregard, ignore, pass on, turn down, turned down, rule out,
  ruled out, no deal, hardly, out of the question
# Negations that a correction uses of the old value.
faults: wrong, incorrect, false, disregard, ignore
# To deny one of these is to be hopeful.
trouble: problem, issue, obstacle, difficulty, trouble, delay, hiccup, surprise, reason, snag
# Hedges, unless the sender or a document is who speaks.
reports: say, said, tell, told, mention, claim, suggest, indicate, advise, assure, insist, reckon
cites: according to
document: report, certificate, document, sheet, datasheet, slide, deck, record, log, letter, result, test, summary, it
# With "was" or "were", these say that something is over.
past: ago, before, last year, back in, back then, at the time, in the past, originally
# What follows is an old or a wrong value.
displaces: not, no longer, instead of, rather than, down from, up from, previously, formerly, used to be, in place of
# What follows is no exact value.
approximates: >-
  about, around, roughly, approximately, approx ., circa, nearly, almost, some, ~, close to, in the region of, somewhere,
  at least, at most, more than, less than, upwards of, just under, just over, something like, order of magnitude
# Words that perform a commitment, and words that make one only in a sentence that holds nothing else.
commits: >-
  offer, accept, acceptance, agree, agreement, confirm, confirmation, commit, commitment, undertake, guarantee, promise, pledge,
  quote, quotation, purchase order, hereby, firm, binding, deal, go ahead, proceed, propose, proposal, counter, counteroffer,
  sign, approve, place the order, place an order, we order, are ordering, book, locked in, you have our word, count on,
  consider it, consider this, would like to order, would like to offer, would like to accept, would like to confirm,
  would be happy to, would be pleased to, would be glad to, take you up, have a deal, is a deal, it ' a deal, a done deal,
  is a firm, is a binding, is an offer, make an offer, make you an offer, make the following offer, the following offer,
  put forward, takes up your, take up your, bid, tender, counter-offer, counter-proposal, sign off on, signed off, green light,
  give the go-ahead, have the go-ahead, please ship, please deliver, please supply, award, stand behind, will take, is acceptable,
  are acceptable, consider the order placed, order is placed, the order is yours, put us down for, put me down for, sign us up,
  wish to proceed, wish to accept, wish to confirm, wish to order, wish to offer, agreeable, accepted as it stands,
  offer as it stands, our best and final, our best offer, our best price
# Of those, the ones that commit the sender even when they are asked of the addressee.
instructs: go ahead, proceed, book, consider it, consider this, count on
requests: please, kindly
# The sender has an offer before them, and no more.
defers: >-
  receipt, received, acknowledge, acknowledgement, noted, review, enquiry, inquiry, look into, looking into, look at, evaluate,
  examine, study, assess, check, discuss it, discussion, consideration, forwarded, on hold, on file, availability, another,
  elsewhere, have your offer, have your quote, have your proposal, to the board
assents: >-
  yes, ok, okay, fine, done, works for us, work for us, good to go, happy with, suits us, suit us, we are in, count us in,
  make it, take, sold, go with, go for, on board, sounds good, sounds fine, good with, fine with, fine by us, all good,
  good to proceed, let's do, let us do, let's go
states: >-
  will, shall, order, valid until, open until, per unit, apiece, each, can supply, can do, happy to, pleased to, glad to,
  prepared to, ready to, willing to, can ship, can deliver, can provide, can run, can have, can manage, are able to, price is,
  priced at, writing to, write to, this is to, delighted to, decided to, able to
future: will, shall
# What "will" must lead to.
fulfils: >-
  ship, deliver, supply, provide, send, sent, dispatch, despatch, run, complete, finish, go out, hand over, arrive, receive, pay,
  buy, sell, order, honour, honor, be ready, be with you, take
whole: same, all, everything, term, in full, entirety, unchanged
# Small words, by which a commitment that is made is told from one that is spoken of.
determiner: your, their, the, a, an, any, another
auxiliary: is, are, was, were, be, been, hereby, am
sequence: upon, after, following, against
circumstance: with, without, on
prospective: can, will, to be, yet to, able to, capable of, can run, can have, are able to
retracts: >-
  withdraw, withdrawn, withdrew, withdrawal, revoke, revocation, retract, retraction, rescind, cancel, cancellation, annul, void,
  terminate, recall, pull, invalidate, no longer valid, no longer in force, no longer stands, no longer be relied, cease,
  struck off, no longer in effect, no longer effective, no longer applies, no longer holds, no longer current,
  no longer certified, no longer recognised, no longer recognized, off our register, off the register, from our register,
  from the register, delist, deregister, nullify, null, off the table, set aside, take back, taken back, taking back, strike off,
  repeal
# What follows is when a statement stops, or starts, to hold.
ends: >-
  until, till, til, through, thru, expire, expiry, expiration, lapse, ends, ending, end date, run out, ran out, runs to, ran to,
  run until, valid until, open until, valid to, valid up to, good to, good until, holds to, stands to, up to and including, cease,
  terminate, no longer valid, not valid after, not valid beyond, not after, void after, accept by, reply by, respond by,
  answer by, renewal, renew, recertification, closes, exp, exp ., not beyond, no further than, stops, runs through, runs out,
  last day, last valid, final day, cut-off, cutoff, deadline for acceptance, decision by, decide by, know by, confirm by,
  hear from you by, accepted by, acceptance by, in force to, in effect to, current to, open to acceptance, expired, ended, sunset,
  out of date, finishes on, open to, if not accepted by, unless accepted by, if not accepted before, unless accepted before,
  when it runs out, when it expires, when it lapses, after which, falls away
beyond: after, beyond, past
# In a sentence with one of these, "by" and "before" give an offer's last day.
replies: respond, response, reply, answer, acceptance, accept, decision, decide, revert, let us know, let me know
lasts: >-
  valid for, good for, open for, holds for, stands for, runs for, lasts, expires in, expires after, lapses in, lapses after,
  term of, validity, period of, duration, held for, firm for, remains for, certified for, covers
starts: from, since, effective, with effect, as of, as from, starting, start, begin, commence, issue, dated, granted, awarded, takes effect
since: since
confidential: confidential, confidence only, in confidence, internal, embargo, not for distribution, do not share, do not forward, secret, eyes only
speaker: we, our, ours, us, i, my
# A sentence with one of these speaks of the one before.
refers: >-
  this, that, these, those, it, above, all, everything, figure, number, date, timing, schedule, term, result, value, estimate, certificate, certification,
  registration, valid, validity, offer, quote, quotation, which, such
abbreviation: >-
  approx ., no ., ref ., incl ., excl ., ca ., vs ., e.g., i.e., mr ., ms ., dr ., ltd ., inc ., pcs ., exp ., qty ., mo ., wk .,
  wks ., est .

# Rates, by their unit of time. A frequency or a capacity is a rate only where no period is named.
rate/day: per day, a day, each day, every day, / day
rate/week: >-
  per week, a week, each week, every week, / week, / wk, week in week out, p / w, -a-week, per-week, per wk, week out,
  week after week, week on week, typical week, any given week
rate/month: >-
  per month, a month, each month, every month, any month, any given month, / month, / mo, per calendar month, month after month,
  month on month, pcm, typical month, average month, p / m, p.m, month in month out, month out, month-in, -a-month, per-month,
  per mo, / mth, per mth, month to month, month by month, month-to-month, in a given month, single month, one month,
  any one month, normal month, good month, full month, months running
rate/year: per year, a year, each year, every year, per annum, / year, / yr
distributes: per, every, each, a, any, an
frequency/day: daily
frequency/week: weekly
frequency/month: monthly
frequency/year: yearly, annual, annually
capacity: >-
  capacity, throughput, rate, capable, up to, run rate, run-rate, pace, tooled for, geared for, equipped for, sized for, ceiling,
  tops out
# Words that show a source to be about a target that has this word in its name.
about/lead: >-
  turnaround, deliver, delivery, ship, dispatch, order, wait, take, aro, quoting, lead-time, leadtime, running at, allow
about/output: >-
  produce, production, make, made, build, built, manufacture, mould, mold, turn out, turned out, off the line, off our line,
  assemble, complete, volume
about/capacity: >-
  produce, production, make, build, manufacture, mould, mold, turn out, output, throughput, capable, manage, handle, plant,
  factory, line, run, achieve, sustain, reach, deliver, ship, supply, facility, facilities, site, we, our, can
about/completed: finish, ran, run, done, did
# Words that show it to be about something else, unless the target is named for them.
other_measure: >-
  demand, backlog, orders for, consume, consumption, scrap, defective, warranty, shelf life, payment terms, inventory

# Other ways to say a field's value.
value/week: week, wk, wks
value/day: day
value/month: month
value/year: year, yr, yrs
value/hour: hour, hr
value/usd: usd, $, us $, dollar, us dollar
value/eur: eur, €, euro
value/gbp: gbp, £, pound, sterling
value/demonstrated: >-
  proven, proved, actual, actually, measured, observed, consistently, have produced, have run, have been producing,
  have been running, demonstrated, achieved, sustained, attained, reached, verified, have made, have shipped, have been making,
  have been shipping, have hit, in practice
value/nameplate: >-
  nameplate, name plate, name-plate, rated at, rated for, rated capacity, design, installed, theoretical, theoretically, nominal,
  built for, on paper, in theory, nominally, designed, specified for, rated

# Phrases that only look like one of the above.
plain: >-
  no later than, not later than, no problem, no change, no changes, without change, without changes, no conditions,
  without conditions, no strings, no ifs, no further, without reservation, not hesitate, should you have, should you need,
  if you have any, if you have questions, if you need, if anything is unclear, let us know if, let me know if, any questions,
  look forward, looking forward, hope you are, hope this, hope all is, hope that helps, feel free, as planned, as expected,
  at once, once again, once more, would like to, no doubt, good to hear, glad to hear, test plan, looks good, no ., best regards,
  all the best, when tested, when measured, when assessed, when evaluated, when audited, at the moment, at full capacity,
  at capacity, as scheduled, as promised, if you have further, if there is anything, if there are any, should you wish,
  do not hesitate, no hesitation, no objection, no objections, no amendments, without amendment, no caveats, no exceptions,
  no questions, no issues, not a problem, hope you had, hope you have, hope to hear, trust this, would be grateful,
  would appreciate, when you can, when convenient, at your convenience, be advised, be informed, wish to inform, want to inform,
  want to let you know, you may accept, you may reply, you may respond, need to correct, have to correct, need to amend,
  have to withdraw
# The everyday words of a message that commits. Any other word in such a message is unexplained.
ordinary: >-
  a, an, the, and, or, of, to, for, at, by, on, in, into, with, as, per, before, within, under, is, are, am, be, been, being, was,
  were, have, has, had, do, does, can, you, your, their, they, them, here, there, so, then, now, also, both, same, full, exactly,
  total, one, only, just, instead, please, thank, thanks, regards, kind, best, dear, hi, hello, team, sincerely, cheers, great,
  good, very, much, well, sure, let, go, going, get, make, put, set, out, up, down, place, send, sent, ship, shipment, deliver,
  delivery, dispatch, supply, provide, run, complete, finish, hand, over, sell, buy, purchase, pay, receive, arrive, reach, need,
  want, require, due, latest, price, cost, unit, piece, pcs, item, part, quantity, qty, lot, batch, stated, written, listed,
  discussed, requested, specified, described, following, follows, below, attached, unchanged, original, letter, email, mail,
  message, note, reference, ref, re, po, contract, stand, hold, remain, open, formal, formally, officially, final, definitely,
  unconditionally, gladly, entirety, behalf, side, site, dock, door, warehouse, hands, acceptable, welcome, ahead, head, new,
  revised, smaller, lower, reduced, rest, else, other, what, like, every, after, held, decision, point, call, meeting,
  conversation, talk, chat, further, response, reply, answer, request, quick, prompt, generous, recent, earlier, previous, last,
  next, happy, pleased, glad, delighted, exact, identical, everything, detail, outlined, laid, given, perfect, excellent, many,
  again, morning, afternoon, week, currently, happily, fully, duly, accordingly, wholly, entirely, simply, precisely, absolutely,
  certainly, firmly, paperwork, invoice, payment, net, vat, tax, freight, packaging, included, including, excluding, plant,
  factory, facility, line, production, produce, volume, amount, order, supplier, customer, buyer, company, size, cut, reduce,
  reducing, change, lowered, fewer, less, more, than, too, enough, stay, keep, apply, therefore, hereafter, let us, know, me,
  business, available, ready, early, question, must, treat, management, director, purchasing, procurement, department, office,
  pleasure, standard, stock, works, ex, dap, fob, landing, land, submit, present, extend, pc, count, figure, any, mr, ms,
  faithfully, monday, tuesday, wednesday, thursday, friday, saturday, sunday, moved, move, gone, brought, came, come, increase,
  rise, risen, drop, current, goes, went, find, announce, inform, notice, notify, state, certify, declare, show, mean
