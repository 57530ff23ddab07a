# Parsing, shifting, grouping and formatting timestamps.
from datetime import datetime, timedelta

start = datetime(2025, 1, 1)
stamps = [(start + timedelta(minutes=i * 37)).isoformat() for i in range(40000)]
for _ in range(4):
    by_month = {}
    late = 0
    for stamp in stamps:
        moment = datetime.fromisoformat(stamp)
        due = moment + timedelta(days=30)
        month = due.strftime("%Y-%m")
        by_month[month] = by_month.get(month, 0) + 1
        late += due.weekday() >= 5 and (due - start).days > 100
print(len(by_month), late, max(by_month.values()))
