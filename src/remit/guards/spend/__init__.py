"""What agents may cost. All of it fails open.

An agent meets these in turn:

    its call      spawns, or workflows    the model and effort, by models and tier_rule
                  budgets                 a place, in counters
    its launch    launches                the same, where the host asks (Claude Code's mod)
    its own calls backstop                ends it if it started above a ceiling or past a budget
                  limits                  calls and dollars, by limit_rule and meter

`approvals` keeps what the user was asked about, for the launch and the backstop.
"""
