customers = list_customers()

import subprocess

subprocess.run(["ls", "/"])
