from datetime import date, datetime, time

for text, form in [
    ("2024-03-05 06:07:08.12", "%Y-%m-%d %H:%M:%S.%f"),
    ("5 MARCH   24, 12:05 am", "%d %B %y, %I:%M %p"),
    ("Tue Mar  5 06:07:08 2024", "%c"),
    ("930", "%H%M"),
    ("2024131", "%Y%m%d"),
    ("2024 60", "%Y %j"),
    ("2024 10 Tue", "%Y %U %a"),
    ("2024 0 0", "%Y %W %w"),
    ("2020 53 7", "%G %V %u"),
    ("+05:30", "%z"),
    ("-053015.5 utc", "%z %Z"),
    ("Z 100%", "%z 100%%"),
    ("x", "%Y"),
    ("2024x", "%Y"),
    ("2024", "%Q"),
    ("2024", "%Y%"),
    ("2023-02-29", "%Y-%m-%d"),
    ("2024 1", "%G %V"),
    ("2024 1 1", "%Y %V %u"),
    ("+01:0030", "%z"),
    ("61", "%S"),
    (1, "%Y"),
]:
    try:
        print(repr(datetime.strptime(text, form)))
    except (TypeError, ValueError) as error:
        print(error)
print(repr(date.strptime("03/05/24", "%x")), repr(time.strptime("6:07 PM", "%I:%M %p")))
