import asyncio

cities = ["Oslo", "Lima", "Accra", "Osaka", "Perth", "Quito"]
slots = asyncio.Semaphore(4)  # try 1, or 6


async def warmth(city):
    async with slots:
        weather = await get_weather(city)
    print(city, weather)
    return weather["celsius"], city


max(await asyncio.gather(*map(warmth, cities)))
