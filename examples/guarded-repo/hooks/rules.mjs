console.log("House rules: never force-push or reset --hard, and leave .env files to the user.");
