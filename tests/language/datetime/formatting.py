from datetime import UTC, date, datetime, time

for moment in (datetime(2024, 3, 5, 6, 7, 8, 9), datetime(2021, 1, 3, 12, tzinfo=UTC)):
    print([moment.strftime("%" + letter) for letter in "aAbBcCdDeFfgGhHIjklmMnpPrRStTuUVwWxXyYzZ%"])
    print(moment.strftime("%-d|%_m|%^a|%#p|%010Y|%5a|%0e|%Ey|%Od|%:z|%Q|é|%"))
print(date(5, 1, 1).strftime("%Y %F %-Y %H"), time(13, 5).strftime("%Y %I:%M %p"))
