# Leadline's pipeline file. Every key is optional; docs/configuration.md lists them all.
# Keys and tokens go in the environment or in a .env file, never here.

# Where company facts come from, in order. The next is tried on a miss.
# providers: [apollo]             # apollo needs APOLLO_API_KEY
# table: accounts.csv             # your own list, for the provider "table"

# A small model writes summaries and answers the "ask" criteria. It is used when OPENAI_API_KEY is set.
# models:
#   score: {name: gpt-6-luna}

# What you sell, and to whom. The model judges fit against it.
# profile: We sell route planning to firms that run their own fleet.

# The score is the points earned as a share of the points that could be decided.
score:
  criteria:
    - {name: size, points: 25, when: company.employees >= 50}
    - {name: large, points: 10, when: company.employees >= 500}
    - {name: decision_maker, points: 20, when: 'lead.seniority in ["c_level", "vp", "director"]'}
    - {name: manager_or_above, points: 10, when: 'lead.seniority in ["c_level", "vp", "director", "manager"]'}
    - {name: intent, points: 20, about: lead, ask: "Does the message describe a need, a project or a wish to buy?"}
    # - {name: fit, points: 35, ask: "Is the company a likely buyer of what the seller offers?"}
  tiers: {hot: 70, warm: 40}

# Nothing is written anywhere unless it is named here.
# destinations:
#   hubspot:                      # needs HUBSPOT_TOKEN
#     when: tier != "cold"
#     fields:
#       leadline_city: company.city

# The most to spend in a day.
# budget: {daily_credits: 2000, daily_model_usd: 5}
