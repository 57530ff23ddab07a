# Frozen dataclasses as dict keys and set members.
from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    row: int
    column: int

    def neighbours(self):
        return [
            Cell(self.row + dr, self.column + dc) for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0))
        ]


visits = {}
for step in range(60000):
    for cell in Cell(step % 83, step * 7 % 71).neighbours():
        visits[cell] = visits.get(cell, 0) + 1
print(len(visits), max(visits.values()), len({cell for cell in visits if cell.row > 40}))
