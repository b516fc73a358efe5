# Leadline's pipeline file. Every key is optional; docs/configuration.md lists them all.
# Keys and tokens go in the environment or in a .env file, never here.
# Remove the "# " in front of what you need, then run: leadline check

# Where company facts come from, in order. The next is tried on a miss.
# Without this line: Apollo if APOLLO_API_KEY is set, then the company's website.
# providers: [table, apollo, website]
# table: accounts.csv

# A small model writes summaries and answers the "ask" criteria. It is used when OPENAI_API_KEY is set.
# models:
#   score: {name: gpt-6-luna}

# What you sell, and to whom. The model judges fit against it.
# profile: We sell route planning to firms that run their own fleet.

# The score is the points earned as a share of the points that could be decided.
# Without criteria it goes by company size, seniority, the message and the profile.
score:
  tiers: {hot: 70, warm: 40}
  # criteria:
  #   - {name: size, points: 30, when: company.employees >= 50}
  #   - {name: fleet, points: 40, ask: "Does the company move physical goods?"}
  #   - {name: senior, points: 20, when: 'lead.seniority in ["c_level", "vp", "director"]'}
  #   - {name: project, points: 10, about: lead, ask: "Does the message describe a project?"}

# Your own staff and competitors are stopped before anything is spent.
# exclude: company.domain in ["yourcompany.example"]

# Nothing is written anywhere unless it is named here.
# destinations:
#   hubspot: {companies: true}                  # HUBSPOT_TOKEN
#   slack: {when: tier == "hot"}                # SLACK_WEBHOOK_URL
#   sheets: {spreadsheet: ID, tab: Leads}       # GOOGLE_APPLICATION_CREDENTIALS

# Demo requests, for "leadline serve". This one is POST /hooks/demo.
# forms:
#   demo: {kind: json, secret_env: DEMO_FORM_SECRET}

# The most to spend in a day, and when to buy stale facts again.
# budget: {daily_credits: 2000, daily_model_usd: 5}
# refresh: {schedule: "0 3 * * *", older_than: 90d}
