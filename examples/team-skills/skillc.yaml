format: 1
name: team-skills
version: 1.0.0
description: Review, release and commit skills for a small team
author: The skillc contributors
license: MIT
