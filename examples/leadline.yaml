# Runs with no key and no network. The people and companies in this folder are invented.
data_dir: .leadline
providers: [table]
table: invented-companies.csv

profile: We sell route planning to firms that run their own fleet.
score:
  criteria:
    - {name: size, points: 30, when: company.employees >= 50}
    - {name: industry, points: 40, when: 'company.industry in ["logistics", "food distribution", "field services", "construction"]'}
    - {name: senior, points: 20, when: 'lead.seniority in ["c_level", "vp", "director"]'}
    - {name: attended, points: 10, when: 'lead.extra["Attended"] == "Yes"'}
    # A question counts only when a model is set up.
    - {name: fleet, points: 30, ask: "Does the company run its own vehicles?"}
  tiers: {hot: 70, warm: 40}
