import calendar

print(calendar.month(2024, 2), calendar.month(2024, 2, w=9, l=2))
calendar.prcal(2023, m=5)
print(calendar.TextCalendar(6).formatyear(2024, 3, 2, 1, 6))
page = calendar.HTMLCalendar().formatyearpage(2024, width=5)
print(page[:1200].decode(), page[-200:].decode(), len(page))
