"""A host's health. Verdicts, pacing and coverage all follow from it. This package does no I/O and reads no clock.

One answer cannot tell a bad link from a bad moment. So on the site's own host, an answer with a symptom is a *doubt*
until a *check* has ruled on it. A check pauses the host's queue and asks for each doubt again, in growing rounds,
each between two requests for a *control*: a page that is known to work.

    state      event                                next state   and
    well       a check starts                       checking
    checking   doubts fail again, controls work     checking     they are believed
    checking   a doubt now works                    checking     the load is lowered, and the others are retried
    checking   a control fails                      down
    checking   a control asks for a login           shut out
    checking   no doubt is left                     well
    down       a control works                      checking     the load is lowered, and every doubt is retried
    down       --outage-wait has passed             given up
    shut out   a new login lets a control through   checking     every doubt is retried
    shut out   there is no such login               given up
    any        it only says "wait", for too long    given up

The URLs of a host that is given up are unverified.

    host.py           what holds for every host, and other people's hosts, which have no doubts
    symptoms.py       which answers are in doubt, and which pages serve as controls
    own_host.py       when a check is due
    examination.py    its course
"""
